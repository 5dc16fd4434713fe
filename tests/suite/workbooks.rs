//! A studio's spreadsheets as they are: workbooks, their own headings, totals and links.

use std::io::Write;

use rust_xlsxwriter::{Format, Formula, Workbook};

use crate::support::{Scratch, csv_rows, json, refuses, run, sample, stdout};

const CLEAN: &str = "name,health,cost,Magic Resist\nrat,20,3,7%\nogre,0.3e3,9,85%\n";

fn units(file: &str, flags: &[&str]) -> String {
    stdout(&[&["table", "waves/paper", "units", "--input", &format!("units={file}")], flags].concat())
}

fn workbook(scratch: &Scratch) -> String {
    let (mut book, percent) = (Workbook::new(), Format::new().set_num_format("0%"));
    book.add_worksheet().set_name("Read me").unwrap().write(0, 0, "Balance, March").unwrap();
    let sheet = book.add_worksheet().set_name("Creeps").unwrap();
    sheet.merge_range(0, 0, 0, 3, "Creeps, version 3", &Format::new()).unwrap();
    sheet
        .write_row(2, 0, ["Name", "HP", "Cost", "Magic Resist"])
        .unwrap()
        .write_column(3, 0, ["rat", "ogre", "Total"])
        .unwrap();
    sheet.write_column(3, 2, [3, 9, 12]).unwrap().write(3, 1, 20).unwrap();
    sheet.write(4, 1, Formula::new("=B4*15").set_result("300.00000000000006")).unwrap();
    sheet.write(5, 1, Formula::new("=SUM(B4:B5)").set_result("320")).unwrap();
    sheet.write_column_with_format(3, 3, [0.07, 0.85], &percent).unwrap();
    scratch.write("units.xlsx", book.save_to_buffer().unwrap())
}

fn open_document(scratch: &Scratch, rows: &str) -> String {
    let mut zip = zip::ZipWriter::new(std::fs::File::create(scratch.path("units.ods")).unwrap());
    zip.start_file("content.xml", zip::write::SimpleFileOptions::default()).unwrap();
    write!(zip, r#"<o:body xmlns:o="o" xmlns:t="t"><o:spreadsheet><t:table t:name="A">{rows}</t:table></o:spreadsheet></o:body>"#).unwrap();
    zip.finish().unwrap();
    scratch.path("units.ods")
}

#[test]
fn a_workbook_with_formulas_a_title_percentages_and_a_total_gives_the_table_of_the_clean_csv() {
    let scratch = Scratch::new();
    let (clean, book) = (units(&scratch.write("clean.csv", CLEAN), &[]), workbook(&scratch));
    assert_eq!([units(&book, &[]), units(&book, &["--sheet=creeps"])], [clean.clone(), clean.clone()]);
    let cell = |cell: &str| match (cell.parse::<f64>(), cell.strip_suffix('%')) {
        (Ok(number), _) => {
            format!(r#"<t:table-cell o:value-type="float" o:value="{number}"><t:p>?</t:p></t:table-cell>"#)
        }
        (_, Some(share)) => format!(r#"<t:table-cell o:value-type="percentage" o:value="0.{share:0>2}"/>"#),
        _ => format!("<t:table-cell><t:p>{cell}</t:p></t:table-cell>"),
    };
    let rows: String = CLEAN
        .lines()
        .map(|line| format!("<t:table-row>{}</t:table-row>", line.split(',').map(cell).collect::<String>()))
        .collect();
    let blank = r#"<t:table-row t:number-rows-repeated="1048000"><t:table-cell t:number-columns-repeated="1024"/></t:table-row>"#;
    assert_eq!(units(&open_document(&scratch, &format!("{rows}{blank}")), &[]), clean);
    units(&book, &["-o", &scratch.path("ours.xlsx")]);
    assert_eq!(units(&scratch.path("ours.xlsx"), &[]), clean);

    let refused = |file: &str, flag: &str, words| {
        refuses(1, &["table", "waves", "units", "--input", &format!("units={file}"), flag], words)
    };
    refused(&book, "--sheet=Creep", &["did you mean `Creeps`"]);
    refused(&scratch.write("cut.xlsx", &std::fs::read(&book).unwrap()[..900]), "--overwrite", &["damaged"]);
    refused(
        &open_document(
            &scratch,
            &rows.replace("<t:table-row>", r#"<t:table-row t:number-rows-repeated="4000000000">"#),
        ),
        "--overwrite",
        &["past the limit"],
    );
    refuses(1, &["compare", &book, &book], &["`Read me`, `Creeps`", "--sheet"]);
}

#[test]
fn unmatched_headings_are_listed_at_once_and_a_linked_table_remembers_them_and_follows_its_file() {
    let (scratch, project, _) = sample();
    let text = |health: u32| {
        format!("Id,Name,Sprite,StartingHP,Gold\n1,mole,art/mole.png,{health},2\n2,hare,art/hare.png,8,3\n")
    };
    let file = scratch.write("theirs.csv", text(12));
    let share = ["share", &project, "units", &file, "--allow-faults", "--link"];
    refuses(
        1,
        &share,
        &["--map 'Id=properties.id'", "--map 'Sprite=properties.sprite'", "`StartingHP` (did you mean `health`?)"],
    );
    stdout(
        &[
            &share[..],
            &["--map=id=ignore", "--map=Sprite=properties.sprite", "--map=StartingHP=health", "--map=Gold=cost"],
        ]
        .concat(),
    );
    let mole = || {
        csv_rows(&stdout(&["table", &project, "units", "--recipe=Waves"]))
            .into_iter()
            .find(|row| row["name"] == "mole")
            .unwrap()
    };
    assert_eq!([&mole()["health"], &mole()["cost"], &mole()["properties.sprite"]], ["12", "2", "art/mole.png"]);
    assert_eq!(csv_rows(&stdout(&["table", &project, "units", "--recipe=Waves"])).len(), 2);
    scratch.write("theirs.csv", text(40));
    assert_eq!(mole()["health"], "40");
    stdout(&["share", &project, "units", "--unlink"]);
    scratch.write("theirs.csv", text(7));
    assert_eq!(mole()["health"], "40");
    stdout(&share[..5]);
    assert_eq!(mole()["health"], "7");
}

#[test]
fn what_a_file_leaves_out_stays_as_the_recipe_has_it() {
    let scratch = Scratch::new();
    let mut tank =
        csv_rows(&stdout(&["table", "waves/paper", "units"])).into_iter().find(|row| row["name"] == "tank").unwrap();
    tank.insert("health".to_owned(), "500".to_owned());
    assert_eq!(csv_rows(&units(&scratch.write("tank.csv", "name,health\ntank,500\n"), &[])), [tank]);
}

#[test]
fn a_short_legacy_file_is_read_as_western_text_with_a_note_unless_its_encoding_is_given() {
    let scratch = Scratch::new();
    let input =
        format!("objects={}", scratch.write("props.csv", b"name,icon,properties.label\nCh\xe2teau,chest,\xa35\n"));
    let output = run(&["table", "dungeon", "objects", "--input", &input]);
    assert!(
        String::from_utf8_lossy(&output.stdout).contains("Château")
            && String::from_utf8_lossy(&output.stderr).contains("windows-1252")
    );
    assert!(stdout(&["table", "dungeon", "objects", "--input", &input, "--encoding=windows-1251"]).contains("Chвteau"));
}

#[test]
fn a_comparison_leaves_out_totals_and_a_column_of_words_and_numbers() {
    let scratch = Scratch::new();
    let rows = "kind,wins,value,seen\na,3,fast,Keys\nb,5,10,Keys;Gaps;Lifts;Secrets;Doors;Gems\nc,4,20,Lifts\n";
    let (plain, summed) = (scratch.write("a.csv", rows), scratch.write("b.csv", format!("{rows}Total,12,30,\n")));
    let metrics = json(&["compare", &plain, &summed, "--json"])["metrics"].take();
    assert!(
        metrics.as_array().unwrap().len() == 1 && metrics[0]["key"] == "wins" && metrics[0]["mean_b"] == 4.0,
        "{metrics}"
    );
    let said = String::from_utf8(run(&["compare", &plain, &summed]).stderr).unwrap();
    assert!(said.contains("row 5 holds totals") && said.contains("`value` mixes"), "{said}");
}

#[test]
fn subtotals_and_rounded_means_are_left_out_and_a_merged_cell_holds_for_each_of_its_rows() {
    let scratch = Scratch::new();
    let clean = units(&scratch.write("clean.csv", "name,health\nA,10\nB,10\nMean Dog,31\nD,40\n"), &[]);
    let summed =
        "name,health\nA,10\nB,10\nSubtotal,20\nMean Dog,31\nD,40\nSubtotal,71\nTotals (all),91\nAverage,22.8\n";
    assert_eq!(units(&scratch.write("summed.csv", summed), &[]), clean);
    let mut book = Workbook::new();
    let sheet = book.add_worksheet().merge_range(1, 1, 2, 1, "10", &Format::new()).unwrap();
    sheet
        .write_column(0, 0, ["name", "A", "B", "Mean Dog", "D"])
        .unwrap()
        .write(0, 1, "health")
        .unwrap()
        .write_column(3, 1, [31, 40])
        .unwrap();
    assert_eq!(units(&scratch.write("merged.xlsx", book.save_to_buffer().unwrap()), &[]), clean);
}

#[test]
fn a_linked_file_cannot_take_away_a_row_that_is_in_use() {
    let (scratch, project, _) = sample();
    let table = || stdout(&["table", &project, "species", "--recipe=Dungeon"]);
    let before = table();
    stdout(&["share", &project, "species", &scratch.write("species.csv", &before), "--link", "--recipe=Dungeon"]);
    refuses(1, &["rename", &project, "species", "dodger", "bat"], &["end that link"]);
    scratch.write("species.csv", "name\nzzz\n");
    assert_eq!(table(), before);
}
