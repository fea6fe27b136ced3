//! `heapbase list` and `heapbase plot`.

use std::io::{BufRead, BufReader, Cursor};

use crate::common::Desk;
use serde_json::json;

const DUDENEY: &str = "list nim --outcome loss --total 30 --piles 3 --distinct";

#[test]
fn list_says_when_a_box_cuts_off_a_total_and_else_picks_one_that_does_not() {
    let desk = Desk::with(&["nim --piles 3 --height 14", "nim --piles 5 --height 12"]);
    let cut = desk.run(&format!("{DUDENEY} --count")).fails(0, "cuts off total 30");
    assert!(cut.out == "6\n" && cut.err.contains("generate nim --piles 3 --height 27"), "{cut:?}");
    desk.run("generate nim --piles 3 --height 27 --metric outcome").ok();
    let whole = desk.run(DUDENEY).ok();
    assert_eq!(
        (whole.out.lines().count(), whole.out.lines().next(), whole.err.as_str()),
        (13, Some("15 14 1"), "")
    );
    desk.run("list nim --play normal").fails(1, "heapbase generate nim");
    desk.run("list moore:2 --total 30").fails(1, "heapbase generate moore:2 --total 30\n");
}

#[test]
fn every_list_format_is_right() {
    let desk = Desk::with(&["nim --piles 2 --height 2"]);
    let text = desk.run("list nim").ok().out;
    assert!(text.starts_with("0  # win, margin 0\n1  # loss, margin 0\n2  # win, margin 1\n"), "{text}");
    let objects = desk.run("list nim --format JSON").ok().json_lines();
    assert_eq!(
        objects[4],
        json!({"game": "nim", "play": "misere", "piles": [2, 1], "outcome": "win", "margin": 2})
    );
    assert_eq!(desk.feed("probe nim", text.as_bytes()).json_lines()[1..], objects[1..]);
    assert_eq!(
        desk.run("list nim --format csv --total 2").out,
        "pile1,pile2,outcome,margin\n2,,win,1\n1,1,win,1\n"
    );
}

#[test]
fn the_map_has_one_dark_cell_for_each_loss() {
    let desk = Desk::with(&[
        "wythoff --piles 2 --height 20 --metric outcome",
        "waldo --piles 4 --height 9",
        "nim --from 1",
    ]);
    desk.run("plot wythoff --chart map --output w.svg").ok();
    // 0 0, eight pairs on each ray, and the key.
    assert_eq!(
        String::from_utf8(desk.read("w.svg")).unwrap().matches("fill=\"#08306B\"").count(),
        1 + 2 * 8 + 1
    );
    desk.run("plot waldo --show value --fixed 2,1 --output v.svg").ok();
    desk.run("plot nim --output one.svg").ok();
    desk.run("plot wythoff --show value --output x.svg").fails(1, "no value");
    desk.run("plot waldo --fixed 1,2 --output x.svg").fails(1, "rises");
    desk.run("plot waldo --max 10 --output x.svg").fails(1, "generate waldo --piles 2 --height 10");
    desk.run("plot waldo --output x.hbt").fails(1, ".svg");
    assert!(!desk.path("x.svg").exists());
}

/// The width of a PNG, and its pixels.
fn pixels(file: Vec<u8>) -> (usize, Vec<[u8; 3]>) {
    let mut reader = png::Decoder::new(Cursor::new(file)).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let width = reader.next_frame(&mut bytes).unwrap().width as usize;
    (width, bytes.as_chunks().0.to_vec())
}

#[test]
fn a_large_png_has_one_pixel_for_each_position_and_text_of_its_own() {
    let desk = Desk::with(&["nim --piles 2 --height 1000 --play normal --metric outcome"]);
    desk.run("plot nim --play normal --chart map --max 1000 --output n.PNG").ok();
    let (width, pixels) = pixels(desk.read("n.PNG"));
    let corner = pixels.iter().position(|&pixel| pixel == [253, 240, 205]).unwrap();
    for (y, row) in pixels[corner..].chunks(width).take(1001).enumerate() {
        let losses: Vec<usize> = (0..1001).filter(|&x| row[x] == [8, 48, 107]).collect();
        assert_eq!(losses, [1000 - y]);
    }
    assert!(pixels[..80 * width].iter().filter(|&&pixel| pixel == [0; 3]).count() > 500, "the title");
    desk.run("plot nim --play normal --max 4097 --output n.png").fails(2, "4096");
}

#[cfg(unix)]
#[test]
fn a_failed_plot_leaves_the_old_file_and_nothing_else() {
    let desk = Desk::with(&["nim --piles 2 --height 9"]);
    std::fs::write(desk.path("n.svg"), "old").unwrap();
    desk.shell("ulimit -f 1; heapbase plot nim --output n.svg").fails(1, "cannot write n.svg");
    assert_eq!((desk.read("n.svg"), desk.shell("ls -A").out.lines().count()), (b"old".to_vec(), 2));
}

#[test]
fn grids_have_holes_where_there_is_no_position_or_none_is_wanted() {
    let desk = Desk::with(&[
        "nim --total 3 --play normal --metric grundy",
        "nim --under 3,1,1 --metric outcome",
        "chomp --piles 3 --height 2",
    ]);
    for (arguments, rows) in [
        ("nim --play normal", "   0 1 2 3\n0  0 1 2 3\n1  1 0 3 .\n2  2 3 . .\n3  3 . . .\n"),
        ("nim --play normal --max 1 --outcome loss", "   0 1\n0  0 .\n1  . 0\n"),
        ("nim --fixed 1", "   0 1\n0  L W\n1  W L\n2  W W\n3  W W\n"),
        ("chomp --show outcome", "   0 1 2\n0  L . .\n1  L W .\n2  W L W\n"),
    ] {
        assert_eq!(desk.run(&format!("list {arguments} --format grid")).ok().out, rows, "{arguments}");
    }
    desk.run("list chomp --format latex --max 3").fails(1, "generate chomp --piles 2 --height 3");
    desk.run("list nim --format grid --fixed 2,2").fails(1, "outside");
    desk.run("list nim --fixed 3").fails(2, "--format grid");
    desk.run("plot nim --play normal --output t.svg").ok();
    assert!(String::from_utf8(desk.read("t.svg")).unwrap().contains("outside"));
}

/// The note is there just when a table of all the total's positions lists more.
#[test]
fn every_domain_knows_whether_it_cuts_off_a_total() {
    let domains = ["--total 6", "--total 7 --piles 3", "--under 7,3,2,1,1", "--piles 3 --height 5"];
    let desk = Desk::with(&["nim --total 8 --output all.hbt"]);
    for domain in domains {
        desk.run(&format!("generate nim {domain} --output some.hbt --force")).ok();
        for (total, filter) in
            (5..=8).flat_map(|t| ["", "--piles 2", "--piles 3", "--distinct"].map(|f| (t, f)))
        {
            let count = |file: &str| desk.run(&format!("list {file} --total {total} {filter} --count")).ok();
            let (all, some) = (count("all.hbt"), count("some.hbt"));
            assert_eq!(
                some.err.contains("cuts off"),
                some.out != all.out,
                "{domain}, {total} {filter}: {some:?}"
            );
            assert_eq!(all.err, "");
        }
    }
}

#[cfg(unix)]
#[test]
fn a_rule_file_is_a_source_and_a_line_keeps_its_zeros() {
    let desk = Desk::new();
    std::fs::write(desk.path("ends.game"), "piles: line\na -> a - k if index != 2").unwrap();
    let error = desk.run("probe ends.game 2 0 1").fails(1, "run: heapbase generate ends.game").err;
    desk.shell(error.split("run: ").last().unwrap()).ok();
    assert!(desk.run("probe ends.game 2 0 1").ok().out.contains("leaving 1 0 1"));
    assert!(desk.run("probe ends.game 0 0 1").ok().out.contains("leaving 0 0 0"));
    let listed = desk.run("list ends.game --total 1 --piles 1 --format csv").ok();
    assert_eq!(listed.out, "pile1,pile2,pile3,outcome,grundy\n0,0,1,win,1\n0,1,0,loss,0\n1,0,0,win,1\n");
    assert_eq!(
        desk.feed("probe ends.game", listed.out.as_bytes()).ok().json_lines()[1]["piles"],
        json!([0, 1, 0])
    );
    assert_eq!(
        desk.run("list ends.game --format grid --max 1 --fixed 1").ok().out,
        "   0 1\n0  1 1\n1  0 0\n"
    );
    desk.run("plot ends.game --output e.svg").ok();
    std::fs::write(desk.path("ends.game"), "piles: line\na -> a - k").unwrap();
    desk.run("list ends.game").fails(1, "heapbase generate ends.game");
}

#[test]
fn single_heaps_are_plotted_against_their_size_and_answer_sums() {
    let desk = Desk::with(&["kayles --piles 1 --height 200"]);
    desk.run("plot kayles --output k.svg").ok();
    assert_eq!(String::from_utf8(desk.read("k.svg")).unwrap().matches("<circle").count(), 201);
    desk.run("plot kayles --max 5000 --output k.svg").ok();
    assert_eq!(
        desk.run("list kayles --format grid --max 2").ok().out,
        "   0 1 2\n0  0 1 2\n1  1 0 3\n2  2 3 0\n"
    );
    assert!(desk.run("probe kayles 1000 3").ok().out.contains("proved period of 12"));
}

#[test]
fn a_diagram_is_counted_exactly_and_streams() {
    let desk = Desk::with(&["waldo --piles 34 --height 34 --metric outcome"]);
    assert_eq!(desk.run("list waldo --count").ok().out, "28453041475240576740\n");
    let mut child = desk.spawn("list waldo --outcome loss");
    assert_eq!(BufReader::new(child.stdout.take().unwrap()).lines().take(10_000).count(), 10_000);
    assert!(child.wait().unwrap().success());
    desk.run("plot waldo --output w.svg").ok();
    assert!(String::from_utf8(desk.read("w.svg")).unwrap().contains("1.2e17"));
    let file = desk.path("tablebases/waldo-34x34-misere-outcome.hbt");
    let whole = std::fs::read(&file).unwrap();
    std::fs::remove_file(&file).unwrap();
    std::fs::write(&file, &whole[..5000]).unwrap();
    desk.run("list waldo").fails(1, "--metric outcome --compress --output");
}

#[test]
fn a_misere_grundy_value_is_called_so() {
    let desk = Desk::with(&["nim --piles 2 --height 2 --metric grundy"]);
    let probed = desk.run("probe nim 2 1").ok().out;
    assert!(
        probed.contains("the misère Grundy value is 3") && probed.contains("(win, misère grundy 0)"),
        "{probed}"
    );
    assert!(desk.run("list nim").ok().out.starts_with("0  # win, misère grundy 1\n"));
    assert_eq!(desk.run("list nim --outcome P").ok().out, "1\n2 2\n");
    for chart in ["map --show value", "heaps"] {
        desk.run(&format!("plot nim --chart {chart} --output n.svg")).ok();
        assert!(String::from_utf8(desk.read("n.svg")).unwrap().contains("misère Grundy value"), "{chart}");
    }
}

#[test]
fn list_uses_the_table_that_holds_all_that_is_asked_for() {
    let desk = Desk::with(&["wythoff --piles 2 --height 20"]);
    let losses = |rest: &str| desk.run(&format!("list wythoff --outcome loss {rest}")).ok();
    let cut = losses("--max 100 --count");
    assert!(cut.out == "9\n" && cut.err.contains("generate wythoff --piles 2 --height 100"), "{cut:?}");
    assert!(losses("--where a<100 --count").err.contains("cuts off"));
    desk.run("list wythoff --format dot").fails(1, "heapbase prove");
    desk.run("prove wythoff --piles 2").ok();
    for (rest, out) in [
        ("--max 100 --count", "39\n"),
        ("--max 1e2 --ordered --count", "77\n"),
        ("--max 1,000 --where b>616", "1000 618\n"),
        ("--max 10^18 --count", "381966011250105153\n"),
        ("--where a<=7 --sum -a*b", "-45\n"),
    ] {
        let answer = losses(rest);
        assert_eq!((answer.out.as_str(), answer.err.as_str()), (out, ""), "{rest}");
    }
    desk.run("list wythoff --count").fails(1, "no end");
    desk.run("list wythoff --max 10^19").fails(2, "2^63 - 1");
    desk.run("list wythoff --max 9 --where a=2k").fails(1, "unknown name `k`");
    let mut child = desk.spawn("list wythoff --outcome loss");
    assert_eq!(BufReader::new(child.stdout.take().unwrap()).lines().nth(100).unwrap().unwrap(), "261 161");
    assert!(child.wait().unwrap().success());
}

#[test]
fn an_automaton_is_written_for_walnut_and_graphviz() {
    let desk = Desk::new();
    desk.run("prove nim --piles 2 --play normal --output n.hbt").ok();
    let file = desk.run("list n.hbt --format walnut").ok().out;
    assert_eq!(file, "msd_2 msd_2\n\n0 1\n0 0 -> 0\n1 1 -> 0\n");
    assert!(
        desk.run("list n.hbt --format dot").ok().out.contains("0 -> 0 [label = \"no ones or two ones\"]")
    );
}

#[test]
fn state_draws_and_leads_are_listed_and_plotted() {
    let desk = Desk::new();
    std::fs::write(desk.path("most.game"), "play: score\nstate: last = 0\na -> a - k if k < 3 then last = k")
        .unwrap();
    desk.run("generate most.game --reachable 9,9").ok();
    let csv = desk.run("list most.game --format csv --max 3 --piles 1 --state last=2").ok().out;
    assert_eq!(csv, "pile1,last,outcome,lead\n1,2,win,1\n2,2,win,2\n3,2,win,1\n");
    let text = desk.run("list most.game --outcome draw --total 4").ok().out;
    assert!(text.starts_with("4 last=1\n"), "{text}");
    assert!(
        desk.feed("probe most.game", text.as_bytes()).ok().json_lines().iter().all(|line| line["lead"] == 0)
    );
    desk.run("list most.game --state a=2").fails(1, "no state named");
    for chart in ["both", "map --show value", "heaps", "points"] {
        desk.run(&format!("plot most.game --state last=1 --chart {chart} --output m.svg")).ok();
        let svg = String::from_utf8(desk.read("m.svg")).unwrap();
        assert!(
            svg.contains("last = 1") && svg.contains(if chart.contains("value") { "lead" } else { "draw" }),
            "{chart}"
        );
    }
}

#[test]
fn points_and_slices_show_each_loss() {
    let desk = Desk::new();
    desk.run("prove nim --piles 3 --play normal").ok();
    desk.run("quotient kayles").ok();
    let count = |arguments: &str, mark: &str| {
        desk.run(&format!("plot {arguments} --output p.svg")).ok();
        String::from_utf8(desk.read("p.svg")).unwrap().matches(mark).count()
    };
    assert_eq!(count("nim --play normal --chart points --max 900", "<circle"), 901);
    assert_eq!(count("nim --play normal --chart points --max 63 --fixed 5", "<circle"), 64);
    // A loss in each column, and the key.
    assert_eq!(count("nim --play normal --slices 1..5 --max 15", "fill=\"#08306B\""), 5 * (16 + 1));
    assert_eq!(count("kayles --play misere --chart heaps", "fill=\"#08306B\""), 5);
    assert_eq!(count("kayles --play misere --max 12", "up to a total of 12"), 1);
}

#[cfg(unix)]
#[test]
fn a_games_name_stays_text_in_a_dot_file() {
    let desk = Desk::new();
    std::fs::write(desk.path(r#"x"&lt;\N.game"#), "a -> a - 1").unwrap();
    let dot = desk
        .shell("heapbase prove x*.game --piles 1 >/dev/null && heapbase list x*.game --format dot")
        .ok()
        .out;
    assert!(dot.contains(r#"label = "x\"&amp;lt;\\N 1 pile"#), "{dot}");
}

#[test]
fn list_passes_over_a_quotient_whose_sums_have_no_end() {
    let desk = Desk::with(&["nim --piles 3 --height 30"]);
    desk.run("quotient nim --to-heap 10").ok();
    assert_eq!(desk.run("list nim --outcome loss --max 7 --count").ok().out, "15\n");
    assert_eq!(desk.run("list nim --outcome loss --max 7").ok().out.lines().count(), 15);
}

#[test]
fn list_takes_huge_numbers_and_says_what_is_too_wide() {
    let desk = Desk::new();
    desk.run("prove wythoff --piles 2").ok();
    let list = |flags: &str| desk.run(&format!("list wythoff --outcome loss {flags}"));
    list("--where a-b=4*10^18").fails(1, "past 2^63 - 1 were left out");
    list("--where a-b=4*10^18 --where prime(a) --count").fails(1, "past 2^63 - 1 were left out");
    assert_eq!(list("--where a-b=4*10^18 --count").ok().out, "1\n");
    assert_eq!(list("--where a-b=4*10^18 --max 2^63-1").ok().out, "");
    assert_eq!(list("--where a-b=4").ok().out, "10 6\n");
    list("--max 2^63").fails(2, "from 0 to 2^63 - 1");
    assert_eq!(list("--max 10^18 --where total<10^19 --count").ok().out, "381966011250105153\n");
    list("--max 10^18 --where total<10^40 --count").fails(1, "10^40 is too large");
    for typed in ["2^63-1 2^2+1", "2^63 - 1 2^2 + 1"] {
        let answer = desk.run(&format!("probe wythoff --json {typed}")).ok().json();
        assert_eq!(answer["piles"], json!([i64::MAX, 5]));
    }
    desk.run("probe wythoff 2^63+0 5").fails(1, "too large for a pile");
}

#[test]
fn sums_of_heaps_start_from_their_lower_bounds() {
    let desk = Desk::new();
    desk.run("quotient kayles").ok();
    let list = |flags: &str| desk.run(&format!("list kayles --play misere {flags}")).ok().out;
    assert_eq!(list("--piles 1 --where a>=10^12 --max 10^12+3").lines().count(), 4);
    assert_eq!(list("--piles 1 --where a=10^9 --count"), "1\n");
    assert_eq!(list("--piles 2 --total 10^12 --where a>=10^12-3").lines().count(), 3);
    assert_eq!(list("--piles 2 --max 10^9 --where a>10^12 --count"), "0\n");
    // No bound is drawn from a product.
    for (number, least) in [("a", 5), ("b", 3), ("2*a+c-b", 11), ("total", 13), ("count+a", 9)] {
        for flags in ["", "--distinct", "--ordered"] {
            let of =
                |number: &str| list(&format!("--max 7 --where count<=4 {flags} --where {number}>={least}"));
            assert_eq!(of(number), of(&format!("({number})*(a^0)")), "{number} {flags}");
        }
    }
}
