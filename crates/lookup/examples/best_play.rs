//! Run `heapbase generate nim --piles 3 --height 30` first.

use heapbase_lookup::{Filter, Folder, Outcome, Query};

fn main() -> Result<(), heapbase_lookup::Error> {
    let folder = Folder::open("tablebases")?;
    let table = folder.find(&Query::new("nim"), &[14, 11, 6])?;

    println!("{}", table.probe(&[14, 11, 6])?);
    for step in table.best_line(&[14, 11, 6])? {
        println!("take {}, leaving {:?}", step.take(), step.to());
    }
    let layouts = Filter::new().outcome(Outcome::Loss).total(30).piles(3).distinct();
    assert_eq!(table.select(layouts).count(), 13);
    Ok(())
}
