//! The commands that look at whole tables: `info`, `stats`, `check` and `verify`, and what all share.

use std::fs;

use crate::common::{Desk, NIM, Ran};
use heapbase_engine::{Bounds, BuiltIn, Game, Generator, Order, Sink, Table};
use serde_json::json;

/// Puts `bytes` in the place of a table, which is read-only.
fn replace(desk: &Desk, file: &str, bytes: &[u8]) {
    fs::remove_file(desk.path(file)).unwrap();
    fs::write(desk.path(file), bytes).unwrap();
}

/// Flips the outcome of one position of an 8-bit margin table, under valid checksums.
fn plant(desk: &Desk, file: &str, position: &[u32]) {
    let table = Table::from_bytes(desk.read(file)).unwrap();
    let mut cells = table.scan(0..table.info().positions()).unwrap().to_vec();
    cells[table.index().rank(position) as usize] ^= 0x80;
    replace(desk, file, &heapbase_lookup::internal::seal(table.info().header(), &cells));
}

#[test]
fn verify_answers_both_puzzles_from_an_empty_folder() {
    let desk = Desk::new();
    let text = desk.run("verify").ok().out;
    for words in
        ["13 of the 61", "\n  15 14 1\n", "\n  12 11 7\n", "second player wins", "margin is $0", "27 of 27"]
    {
        assert!(text.contains(words), "{words}: {text}");
    }
    let again = desk.run("verify WALDO --json").ok();
    let report = again.json();
    assert_eq!(
        (&report["waldo"]["margin"], &report["dudeney"], again.err.as_str()),
        (&json!(0), &json!(null), "")
    );
}

#[test]
fn a_wrong_table_with_valid_checksums_fails_verify_and_the_proof() {
    let desk = Desk::with(&["nim --piles 3 --height 30"]);
    assert!(desk.run(&format!("check {NIM} --deep")).ok().out.contains("all 5,456 positions checked"));
    assert!(desk.run(&format!("check {NIM} --deep --sample 99")).ok().out.contains("sample of 99"));
    plant(&desk, NIM, &[15, 14, 1]);
    desk.run(&format!("check {NIM}")).ok();
    desk.run(&format!("check {NIM} --deep")).fails(1, "position 15 14 1 is stored as");
    assert!(desk.run("verify dudeney").fails(1, "thirteen_layouts fails").out.contains("FAILS"));
}

#[cfg(unix)]
#[test]
fn the_command_in_a_damage_report_mends_the_table() {
    let desk = Desk::with(&["nim --piles 3 --height 30"]);
    let table = desk.read(NIM);
    for damaged in
        [&[&table[..9000], b"!", &table[9001..]].concat(), &table[..5000], &table[..20], &[], &[0; 12_296]]
    {
        replace(&desk, NIM, damaged);
        desk.run(&format!("stats {NIM}")).fails(1, NIM);
        let error = desk.run(&format!("check {NIM}")).fails(1, NIM).err;
        desk.shell(error.split("run: ").last().unwrap()).ok();
        assert!(desk.read(NIM) == table);
    }
}

/// The counts are from an independent solver.
#[test]
fn stats_and_info() {
    let (desk, file) = (Desk::with(&["waldo --piles 10 --height 10 --output w.hbt"]), "w.hbt");
    let stats = desk.run(&format!("stats {file} --json")).fails(0, "cuts off every total above 10").json();
    assert_eq!([&stats["positions"], &stats["losses"], &stats["margin_sum"]], [184_756, 32_368, 4_857_657]);
    assert_eq!(stats["losses_by_total"][100], 1);
    let greatest = &stats["extremes"]["losses"]["greatest"];
    let probed = desk.run(&format!("probe {file} {} --json", greatest["piles"])).json();
    assert_eq!((&probed["outcome"], &probed["margin"]), (&json!("loss"), &greatest["value"]));
    assert!(desk.run(&format!("stats {file}")).ok().out.contains("32,368 (17.52%)"));
    assert_eq!(desk.run(&format!("info {file} --json")).json()["bytes"], desk.read(file).len());
    assert_eq!(desk.run("games --json").ok().json_lines().len(), 14);
}

#[test]
fn info_stats_and_check_take_a_name_or_a_rule_file() {
    let desk = Desk::with(&["nim --from 3,2", "nim --piles 3 --height 30", "nim --from 9 --play normal"]);
    write_rules(&desk, "t.game", "a -> a - k");
    desk.run("generate t.game --piles 2 --height 4 --play misere").ok();
    for command in ["info", "stats"] {
        assert_eq!(desk.run(&format!("{command} NIM --json")).fails(0, NIM).json()["positions"], 5456);
        assert_eq!(desk.run(&format!("{command} nim --play normal --json")).ok().json()["positions"], 10);
        for source in ["t", "t.game"] {
            assert!(
                desk.run(&format!("{command} {source} --play misere"))
                    .ok()
                    .out
                    .contains("misère Grundy value")
            );
        }
        desk.run(&format!("{command} waldo")).fails(1, "heapbase generate waldo");
    }
    assert_eq!(desk.run("check nim t t.game --deep").ok().out.matches("checked").count(), 5);
    assert_eq!(desk.run("check waldo t").fails(1, "heapbase generate waldo").out.lines().count(), 1);
    replace(&desk, NIM, &desk.read(NIM)[..5000]);
    desk.run("check nim").fails(1, NIM);
}

fn write_rules(desk: &Desk, file: &str, text: &str) {
    fs::create_dir_all(desk.path(file).parent().unwrap()).unwrap();
    fs::write(desk.path(file), text).unwrap();
}

#[test]
fn a_name_of_two_games_asks_which_and_no_table_takes_the_others_place() {
    let desk = Desk::new();
    write_rules(&desk, "x/t.game", "a -> a - k");
    write_rules(&desk, "y/t.game", "a -> a - k for k in 1..4");
    desk.run("generate x/t.game --piles 1 --height 20 --output tablebases/x.hbt").ok();
    desk.run("generate y/t.game --piles 1 --height 20 --output tablebases/x.hbt").fails(1, "--force");
    desk.run("generate y/t.game --piles 1 --height 30 --output tablebases/y.hbt").ok();
    for command in ["probe t 14", "list t", "info t", "stats t", "check t", "plot t --output t.svg"] {
        desk.run(command).fails(1, "x.hbt and y.hbt");
    }
    assert_eq!(desk.run("probe t 14 --json").json()["code"], "ambiguous_game");
    for (source, grundy) in [("x/t.game", 14), ("y/t.game", 4), ("tablebases/x.hbt", 14)] {
        assert_eq!(desk.run(&format!("probe {source} 14 --json")).ok().json()["grundy"], grundy);
    }
}

#[test]
fn two_rule_files_of_one_name_share_a_folder_which_may_be_moved_with_them() {
    let desk = Desk::new();
    write_rules(&desk, "a/x/t.game", "a -> a - k");
    write_rules(&desk, "a/y/t.game", "a -> a - k for k in 1..4");
    desk.run("generate a/x/t.game --piles 1 --height 20 --dir a/tables").ok();
    desk.run("generate a/y/t.game --piles 1 --height 20 --dir a/tables")
        .fails(1, "another game of that name");
    desk.run("generate a/y/t.game --piles 1 --height 30 --dir a/tables").ok();
    assert_eq!(desk.run("probe a/x/t.game 14 --json --dir a/tables").ok().json()["grundy"], 14);

    fs::rename(desk.path("a"), desk.path("b")).unwrap();
    let probe = || desk.run("probe t 14 --json --dir b/tables").json();
    for text in ["a -> a - k for k in 1..4", "a -> a - 1"] {
        write_rules(&desk, "b/y/t.game", text);
        assert_eq!(probe()["code"], "ambiguous_game");
    }
    write_rules(&desk, "b/y/t.game", "a -> a - k");
    assert_eq!(probe()["grundy"], 14);
}

#[test]
fn a_name_does_not_reach_a_table_whose_rule_file_has_been_edited() {
    for file in ["t.game", "tablebases/t.game", "x/t.game", "x/t.rules"] {
        let desk = Desk::new();
        let generate = |height| desk.run(&format!("generate {file} --piles 1 --height {height}")).ok();
        let probe = || desk.run("probe t 14 --json").json();
        write_rules(&desk, file, "a -> a - k");
        generate(20);
        let commented: Vec<u8> =
            "\u{feff}# Nim\r\na → a − k".encode_utf16().flat_map(u16::to_le_bytes).collect();
        fs::write(desk.path(file), commented).unwrap();
        assert_eq!(probe()["grundy"], 14);
        for edited in ["a -> a - * k", "a -> a - k for k in 1..4"] {
            write_rules(&desk, file, edited);
            assert_eq!(probe()["code"], "wrong_game", "{file}");
        }
        assert!(generate(30).err.contains(".old1"));
        assert_eq!(probe()["grundy"], 4);
        fs::remove_file(desk.path(file)).unwrap();
        assert_eq!(probe()["grundy"], 4);
    }
}

#[test]
fn a_compressed_copy_and_a_link_keep_their_rule_file() {
    let desk = Desk::new();
    write_rules(&desk, "g/t.game", "a -> a - k");
    desk.run("generate g/t.game --piles 2 --height 9 --output a/t.hbt").ok();
    desk.run("compress a/t.hbt --output c/t.hbt").ok();
    #[cfg(unix)]
    desk.shell("mkdir l && ln -s ../a/t.hbt l").ok();
    let folders: &[&str] = if cfg!(unix) { &["c", "l"] } else { &["c"] };
    for folder in folders {
        write_rules(&desk, "g/t.game", "a -> a - k");
        desk.run(&format!("probe t 4 --dir {folder}")).ok();
        write_rules(&desk, "g/t.game", "a -> a - 1");
        desk.run(&format!("probe t 4 --dir {folder}")).fails(1, "no longer gives the rules");
    }
}

#[test]
fn a_table_of_two_equal_rule_files_stays_while_either_has_its_rules() {
    let desk = Desk::new();
    let generate = |file, height| desk.run(&format!("generate {file} --piles 1 --height {height}"));
    for file in ["x/t.game", "y/t.game"] {
        write_rules(&desk, file, "a -> a - k");
        generate(file, 20).ok();
    }
    write_rules(&desk, "y/t.game", "a -> a - 1");
    generate("y/t.game", 20).fails(1, "another game of that name");
    assert!(!generate("y/t.game", 30).ok().err.contains(".old1"));
    assert_eq!(desk.run("probe x/t.game 14 --json").ok().json()["grundy"], 14);
    assert_eq!(desk.run("probe t 14 --json").json()["code"], "ambiguous_game");
    write_rules(&desk, "x/t.game", "a -> a - 1");
    assert!(generate("x/t.game", 20).ok().err.contains(".old1"));
}

#[test]
fn a_name_whose_rule_file_is_refused_shows_the_files_mistake() {
    let desk = Desk::new();
    write_rules(&desk, "h.game", "a -> a - k if k < a // 2");
    desk.run("generate h.game --piles 1 --height 9 --output tablebases/h.hbt").ok();
    write_rules(&desk, "h.game", "a -> a - k if k < a/2");
    let ran = desk.run("probe h 1").fails(1, "line 1, column 20: `/` rounds down");
    assert!(ran.err.contains("h.hbt still answers by its path") && !ran.err.contains("generate"), "{ran:?}");
    desk.run("probe tablebases/h.hbt 1").ok();
}

#[test]
fn a_rule_that_merges_heaps_is_refused_for_that() {
    let desk = Desk::new();
    write_rules(&desk, "m.game", "a, b -> a + b");
    desk.run("generate m.game --from 3,4").fails(1, "m.game, line 1: a move merges heaps");
}

#[test]
fn a_users_table_gives_all_but_its_moves_and_its_name_stays_text() {
    struct Marked;
    impl Game for Marked {
        fn name(&self) -> &str {
            "<script>&\u{ffff}"
        }
        fn order(&self) -> Order {
            Order::Heaps
        }
        fn moves(&self, position: &[u32], sink: &mut Sink) {
            BuiltIn::NIM.moves(position, sink);
        }
    }
    let desk = Desk::new();
    Generator::new(&Marked, Bounds::new(2, 9)).output(desk.path("own.hbt")).run().unwrap();
    for command in ["info", "stats", "check", "list"] {
        desk.run(&format!("{command} own.hbt")).ok();
    }
    assert!(
        desk.run("probe <SCRIPT>&\u{ffff} 4 4 --dir .")
            .fails(0, "stores values but not rules")
            .out
            .contains("loses")
    );
    desk.run("check own.hbt --deep").fails(1, "stores values but not rules");
    desk.run("plot own.hbt --output own.svg").ok();
    let svg = String::from_utf8(desk.read("own.svg")).unwrap();
    assert!(svg.contains("&lt;script&gt;&amp;") && !svg.contains("<script") && !svg.contains('\u{ffff}'));
}

#[test]
fn a_closed_pipe_ends_any_command_quietly() {
    let desk = Desk::with(&["nim --piles 3 --height 30"]);
    let on_file = ["info", "check", "list", "stats"].map(|command| format!("{command} {NIM}"));
    let others = [
        "probe nim 3 4 --json",
        "games",
        "completions bash",
        "verify dudeney",
        "generate nim --from 3",
        "--help",
    ];
    for arguments in on_file.iter().map(String::as_str).chain(others) {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let ran =
            Ran::from(desk.command(arguments).stdout(writer.try_clone().unwrap()).output().unwrap()).ok();
        assert!(!ran.err.contains("error") && !ran.err.contains("panic"), "{ran:?}");
        Ran::from(
            desk.command(arguments).stdout(writer.try_clone().unwrap()).stderr(writer).output().unwrap(),
        )
        .ok();
    }
}

#[test]
fn a_closed_pipe_does_not_hide_a_failure() {
    let desk = Desk::with(&["nim --piles 3 --height 30"]);
    plant(&desk, NIM, &[15, 14, 1]);
    for arguments in [&format!("check {NIM} missing.hbt"), "verify dudeney", "probe nim 31 --json"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        Ran::from(desk.command(arguments).stdout(writer).output().unwrap()).fails(1, "error");
    }
}

#[cfg(unix)]
#[test]
fn no_path_drives_the_terminal_and_any_can_be_mended() {
    use std::os::unix::ffi::OsStrExt;

    let desk = Desk::with(&["nim --piles 3 --height 30"]);
    let name = std::ffi::OsStr::from_bytes(b"a\x1b[2J\x07\r\xc2\x9b'%$\xff.hbt");
    let (file, table) = (desk.path("").join(name), desk.read(NIM));
    let run = |arguments: &str| {
        let ran = Ran::from(desk.command(arguments).arg(name).output().unwrap());
        let said = format!("{}{}", ran.out, ran.err);
        assert!(!said.contains(|c: char| c.is_control() && c != '\n') && said.contains("a"), "{ran:?}");
        ran
    };
    for arguments in
        ["check", "probe nim 1 --json --dir", "plot nim --output", "nonsense", "list nim --total"]
    {
        assert_ne!(run(arguments).status, Some(0));
    }
    fs::write(&file, &table[..5000]).unwrap();
    desk.shell(run("check").err.split("run: ").last().unwrap()).ok();
    assert!(fs::read(&file).unwrap() == table && run("check").ok().out.starts_with("a\\u001b[2J"));

    fs::write(desk.path("two\nlines.hbt"), table).unwrap();
    for command in ["check", "compress", "compress"] {
        let ran = Ran::from(desk.command(command).arg("two\nlines.hbt").output().unwrap()).ok();
        assert_eq!(ran.out.lines().count(), 1, "{ran:?}");
    }
}
