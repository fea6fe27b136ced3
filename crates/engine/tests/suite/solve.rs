//! One position's answer, by each way, against tables.

use std::ops::ControlFlow;

use crate::common::{METRICS, PLAYS, bytes, game, table};
use heapbase_engine::{
    Bounds, Domain, Error, Event, Filter, Game, Generator, Metric, Outcome, Play, Question, Rules, Table, Way,
};
use heapbase_lookup::Folder;

/// Asks with and without a list of every move, and holds both answers to the table's.
fn agrees(game: &dyn Game, table: &Table, position: &[u32], way: Way) {
    let (info, moves) = (table.info(), table.moves(position).unwrap());
    let question = Question::new(game, position).play(info.play()).metric(info.metric()).threads(1);
    let solution = question.solve().unwrap();
    assert_eq!((solution.value(), solution.method()), (table.probe(position).unwrap(), way), "{question:?}");
    assert_eq!(solution.moves(), Some(&moves[..]), "{question:?}");

    let winning: Vec<_> = moves.into_iter().filter(|made| made.value().outcome() == Outcome::Win).collect();
    assert_eq!(solution.winning(), winning);
    let brief = question.most_listed(0).solve().unwrap();
    assert!(brief.winning().iter().all(|made| winning.contains(made)), "{question:?}");
    assert_eq!(brief.winning().is_empty(), winning.is_empty(), "{question:?}");
    assert!(!brief.all_winning() || brief.winning() == winning, "{question:?}");
    assert!(brief.all_winning() || way == Way::Induction, "{question:?}");
}

#[test]
fn proved_rules_agree_with_tables() {
    let rules = [
        ("nim", (3, 9), Metric::Grundy),
        ("wythoff", (2, 45), Metric::Outcome),
        ("waldo", (6, 6), Metric::Outcome),
    ];
    for (name, size, metric) in rules {
        for table in PLAYS.map(|play| table(name, size, play, metric)) {
            for (mut position, _) in table.select(Filter::default()).map(Result::unwrap) {
                if name != "waldo" {
                    position.reverse();
                    position.insert(position.len() / 2, 0);
                }
                agrees(&game(name), &table, &position, Way::Theorem);
            }
        }
    }
}

#[test]
fn rules_with_the_moves_of_nim_get_its_rule() {
    let solved = |text| {
        let rules = Rules::parse("mine", text).unwrap();
        let solution =
            Question::new(&rules, &[12, 7, 5]).play(Play::Misere).metric(Metric::Grundy).solve().unwrap();
        (solution.method(), solution.value().grundy())
    };
    assert_eq!(solved("a -> b for b in 0..a - 1"), (Way::Theorem, Some(12 ^ 7 ^ 5)));
    assert_eq!(solved("a -> a - k if k < a").0, Way::Induction);
}

#[test]
fn proved_periods_agree_with_tables() {
    for name in ["kayles", "dawsons-kayles", "subtract:2,4,7", "octal:4.3"] {
        let table = table(name, (1, 1500), Play::Normal, Metric::Grundy);
        (1460..1500).for_each(|heap| agrees(&game(name), &table, &[5, heap, 5], Way::Theorem));
        agrees(&game(name), &table, &[40, 0, 97, 40], Way::Induction);
    }
}

#[test]
fn induction_agrees_with_tables_for_every_kind_of_game() {
    let line =
        Rules::parse("steps", "piles: line\na, b -> a - k, b + k\na -> a - k if index = length").unwrap();
    let pins = Rules::parse("pins", "a -> b, a - b - k for k in {1, 3} for b in 0..a").unwrap();
    let cases: [(&dyn Game, Domain, &[u32]); 6] = [
        (&game("chomp"), Bounds::new(5, 9).into(), &[9, 7, 7, 3, 1]),
        (&game("moore:2"), Bounds::new(3, 11).into(), &[4, 0, 11, 9]),
        (&game("kayles"), Domain::up_to(16), &[4, 8, 4]),
        (&game("grundy"), Domain::up_to(16), &[]),
        (&pins, Domain::up_to(16), &[5, 9]),
        (&line, Domain::up_to(9).piles(3), &[4, 0, 3]),
    ];
    for (game, domain, position) in cases {
        for (play, metric) in PLAYS.into_iter().flat_map(|play| METRICS.map(|metric| (play, metric))) {
            let request = Generator::over(game, domain.clone()).play(play).metric(metric);
            agrees(game, &Table::from_bytes(bytes(request)).unwrap(), position, Way::Induction);
        }
    }
}

#[test]
fn questions_that_people_bring() {
    let ask = |name: &str, position: &[u32]| {
        Question::new(&game(name), position).play(Play::Normal).solve().unwrap()
    };
    assert_eq!(ask("subtract:2-9", &[15, 25, 35, 45, 55, 65, 75]).value().grundy(), Some(3));
    assert_eq!(ask("subtract:squares", &[99_919]).value().outcome(), Outcome::Loss);
    let outcomes = [6, 7, 8].map(|heap| ask("grundy", &[heap]).value().outcome());
    assert_eq!(outcomes, [Outcome::Win, Outcome::Loss, Outcome::Win]);
    let wythoff = ask("wythoff", &[6472, 10_472]);
    assert_eq!((wythoff.value().outcome(), wythoff.method()), (Outcome::Loss, Way::Theorem));

    let nim = ask("nim", &[1_000_000_000, 700_000_000, 5]);
    assert!(nim.moves().is_none() && nim.all_winning());
    assert_eq!(
        nim.winning().iter().map(|made| made.to()).collect::<Vec<_>>(),
        [[700_000_005, 700_000_000, 5]]
    );
    // A small position gets the default metric.
    assert_eq!(ask("nim", &[14, 11, 6]).value().metric(), Metric::Margin);
    // Consecutive Fibonacci numbers come closer to the golden ratio than a double can tell.
    assert_eq!(ask("wythoff", &[1_836_311_903, 2_971_215_073]).value().outcome(), Outcome::Loss);
    assert_eq!(ask("wythoff", &[1_134_903_170, 1_836_311_903]).value().outcome(), Outcome::Win);

    assert_eq!(ask("waldo", &[u32::MAX, 7]).moves().map(<[_]>::len), Some(14));

    let kayles = ask("kayles", &[u32::MAX]);
    assert_eq!((kayles.winning().len(), kayles.all_winning()), (1000, false));
}

#[test]
fn a_table_in_the_folder_is_used_if_it_is_of_the_same_rules() {
    let folder = tempfile::tempdir().unwrap();
    let rules = |text| Rules::parse("mine", text).unwrap();
    Generator::new(&rules("a -> a - k^2"), Bounds::new(1, 50)).folder(&folder).run().unwrap();
    let folder = Folder::open(&folder).unwrap();
    let way = |text, heap| Question::new(&rules(text), &[heap, 7]).folder(&folder).solve().unwrap().method();
    assert_eq!(way("a -> a - k^2  # squares", 50), Way::Table);
    assert_eq!(way("a -> a - k^2", 51), Way::Induction);
    assert_eq!(way("a -> a - k^3", 50), Way::Induction);
}

#[test]
fn what_is_out_of_reach_gets_its_cost_and_what_is_in_reach() {
    let refusal = |question: Question| match question.solve() {
        Err(error @ Error::TooLarge { .. }) => error.to_string(),
        other => panic!("{other:?}"),
    };
    let text = refusal(Question::new(&game("chomp"), &[40; 40]));
    assert!(text.contains("1.1e23 positions") && text.contains("in reach: the position 40x"), "{text}");
    let text = refusal(Question::new(&game("kayles"), &[500, 3]).play(Play::Misere).metric(Metric::Grundy));
    assert!(text.contains("--play normal") && text.contains("in reach: the position"), "{text}");
    let text = refusal(Question::new(&game("nim"), &[1_000_000_000, 5]).metric(Metric::Margin));
    assert!(text.contains("--metric grundy"), "{text}");
    let text = refusal(Question::new(&game("subtract:squares"), &[1_000_000_000]));
    assert!(text.contains("in reach: any number of heaps of up to"), "{text}");
}

#[test]
fn progress_is_told_and_can_stop_the_work() {
    for (name, position) in [("officers", &[100_000][..]), ("chomp", &[9; 9])] {
        let stopped = Question::new(&game(name), position).solve_with(|event| match event {
            Event::Progress { solved: 1000.., .. } => ControlFlow::Break(()),
            _ => ControlFlow::Continue(()),
        });
        assert!(matches!(stopped, Err(Error::Interrupted)), "{name}");
    }
}

#[test]
fn no_more_is_solved_than_lies_under_the_position() {
    let solved = |text: &str, position: &[u32]| {
        let mut most = 0;
        let solution = Question::new(&Rules::parse("mine", text).unwrap(), position).solve_with(|event| {
            if let Event::Progress { positions, .. } = event {
                most = positions;
            }
            ControlFlow::Continue(())
        });
        (solution.unwrap().value().grundy().unwrap(), most)
    };
    let circular = "piles: ring\na, b -> a - j, b - k for j in 0..a for k in 0..b";
    let steps = "piles: line\na, b -> a - k, b + k\na -> a - k if index = length";
    let ending = |piles: &[u32]| [&vec![0; 30 - piles.len()], piles].concat();
    assert_eq!(solved(circular, &[0; 30]), (0, 1));
    assert_eq!(solved(circular, &ending(&[2, 0, 1])), (3, 6));
    assert_eq!(solved(steps, &[0; 30]), (0, 1));
    assert_eq!(solved(steps, &ending(&[50])), (50, 51));
    assert_eq!(solved(steps, &ending(&[1, 40])).1, 42 + 41);
}
#[test]
fn a_quotient_or_an_automaton_answers_what_no_table_holds() {
    let misere = |name, heaps: &[u32]| Question::new(&game(name), heaps).play(Play::Misere).solve().unwrap();
    let (kayles, subtraction) =
        (misere("kayles", &[150, 77, 31, 20]), misere("subtract:1,2,3", &[1500, 770, 310, 200]));
    assert_eq!((kayles.value().outcome(), kayles.method()), (Outcome::Loss, Way::Theorem));
    // The heaps act as Nim heaps of 0, 2, 2 and 0.
    assert_eq!((subtraction.value().outcome(), subtraction.method()), (Outcome::Loss, Way::Theorem));

    let queen = Rules::parse("queen", "a -> a - k\na, b -> a - k, b - k").unwrap();
    let position = heapbase_engine::Position::new([10_i64.pow(18), 10_i64.pow(17)]);
    let [proved, ruled] = [&queen as &dyn Game, &game("wythoff")]
        .map(|game| Question::at(game, &position).seconds(60.0).solve().unwrap());
    assert_eq!(
        (proved.method(), proved.value(), proved.winning()),
        (Way::Theorem, ruled.value(), ruled.winning())
    );
}

#[test]
fn many_questions_share_one_table() {
    let chomp = game("chomp");
    let (mut solver, mut tables) =
        (Question::new(&chomp, &[]).metric(Metric::Outcome).threads(1).solver(), 0);
    for length in 2..60 {
        let position = heapbase_engine::Position::new([length, length - 1]);
        let solution = solver.solve_with(&position, |event| {
            tables +=
                u32::from(matches!(event, Event::Progress { solved, positions, .. } if solved == positions));
            ControlFlow::Continue(())
        });
        assert_eq!(solution.unwrap().value().outcome(), Outcome::Loss);
    }
    assert!((1..12).contains(&tables), "{tables}");
}
