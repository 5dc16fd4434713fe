//! CSV files as spreadsheets really save them.

use crate::support::{Scratch, joined, json_lines, noise, planted_plays, refuses, stdout};

fn each_cell(rows: &[Vec<String>], change: impl Fn(usize, &str) -> String) -> Vec<Vec<String>> {
    rows.iter().enumerate().map(|(row, cells)| cells.iter().map(|cell| change(row, cell)).collect()).collect()
}

#[test]
fn each_way_of_saving_gives_the_same_model_and_predictions_as_the_clean_file() {
    let (scratch, plays) = (Scratch::new(), planted_plays(200));
    let clean = joined(&plays, ",");
    let commas = each_cell(&plays, |_, cell| cell.replace('.', ","));
    let grouped = each_cell(&commas, |row, cell| match cell.find(',') {
        Some(4) if row > 0 => format!("{}.{}", &cell[..1], &cell[1..]),
        _ => cell.to_owned(),
    });
    let headed = each_cell(&plays, |row, cell| {
        if row == 0 { format!(" {} ", cell.to_uppercase().replace('_', " ")) } else { cell.to_owned() }
    });
    let utf_16 =
        |text: String| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    let windows = |text: String| encoding_rs::WINDOWS_1252.encode(&text).0.into_owned();
    let variants: [(&str, Vec<u8>); 16] = [
        ("semicolons", joined(&plays, ";").into()),
        ("decimal commas", joined(&commas, ";").into()),
        ("thousands", joined(&grouped, ";").into()),
        ("quoted decimal commas", joined(&each_cell(&commas, |_, cell| format!("\"{cell}\"")), ",").into()),
        ("UTF-16 with tabs", utf_16(joined(&plays, "\t").replace('\n', "\r\n"))),
        ("Windows-1252", windows(clean.clone())),
        ("a byte-order mark", format!("\u{feff}{clean}").into()),
        ("blank rows", format!("\n{}\n\n", clean.replace("\nZo", "\n\n,,,,,\nZo")).into()),
        ("a title", format!("Playtest, week 12\nExported by the analytics team\n\n{clean}").into()),
        ("a title with cells", format!("Exported,2026-03-01,by,Ann,week,x\nRows,200\n{clean}").into()),
        ("a title and decimal commas", format!("Week 12\n{}", joined(&commas, ";")).into()),
        ("a title and semicolons", format!("Export\n{}", joined(&plays, ";")).into()),
        ("headers in another case", joined(&headed, ", ").into()),
        ("lone CRs and empty columns", clean.replace('\n', ",,\r").into()),
        (
            "two files joined",
            (joined(&plays[..90], ",") + &joined(&plays[..1], ",") + &joined(&plays[90..], ",")).into(),
        ),
        (
            "all at once",
            windows(format!("sep=;\r\nWoche 12;;;;;\r\n;;;;;\r\n{}", joined(&commas, ";").replace('\n', "\r\n"))),
        ),
    ];
    let results = |bytes: &[u8]| {
        let (csv, model) = (scratch.write("plays.csv", bytes), scratch.path("model.ron"));
        (
            stdout(&["train", "director", &csv, "-o", &model, "--json"]),
            std::fs::read_to_string(&model).unwrap(),
            stdout(&["predict", &model, &csv]).split_once('\n').unwrap().1.to_owned(),
        )
    };
    let expected = results(clean.as_bytes());
    assert!(expected.1.contains("Zoë"));
    for (name, bytes) in variants {
        assert!(results(&bytes) == expected, "{name}");
    }
}

#[test]
fn a_wrong_cell_is_refused_with_its_row_column_and_cause() {
    let scratch = Scratch::new();
    let refused =
        |text: String, words: &[&str]| refuses(1, &["train", "director", &scratch.write("plays.csv", text)], words);
    for (cell, cause) in
        [("many", "not a number"), ("\"2,5\"", "another decimal mark"), ("1e99", "too large"), ("inf", "not a number")]
    {
        let mut plays = planted_plays(60);
        plays[40][3] = cell.to_owned();
        refused(format!("Title\n\n{}", joined(&plays, ",")), &["plays.csv", "row 43", "`ramp_height`", cause]);
    }
    let mut plays = planted_plays(60);
    plays[7][0] = "Smith, Jo".to_owned();
    refused(joined(&plays, ","), &["row 8", "7 cells", "quotes"]);
    refused(format!("a;intensity_score\n{}", "1;1,234\n".repeat(30)), &["row 2", "`1,234`", "thousands or decimals"]);
    refused(joined(&planted_plays(60), ",").replace("coins", "Traps"), &["`traps` stands twice"]);
    refused(format!("a;intensity_score\n{}", "1;1.234\n2;564\n".repeat(30)), &["`1.234`", "thousands or decimals"]);
    refused(format!("version;intensity_score\n{}", "1.2;1,932\n".repeat(30)), &["`1,932`", "thousands or decimals"]);
    refused(joined(&planted_plays(60), ",").replace(",L30,", ",\"L30,"), &["row 32", "quote that is not closed"]);
    refused("1,2,3\n".repeat(30), &["no header"]);
    refused(String::new(), &["empty"]);
    refused("PK\u{3}\u{4}\0\0".to_owned(), &["not CSV"]);
}

#[test]
fn rows_that_are_left_out_are_counted_and_reported() {
    let (scratch, mut plays) = (Scratch::new(), planted_plays(100));
    (plays[5][2], plays[9][2], plays[20][5], plays[30][0]) =
        (String::new(), "N/A".into(), String::new(), "=once".into());
    plays.iter_mut().enumerate().for_each(|(row, play)| {
        play.push(
            match row {
                0 => "Completed",
                50..54 => "FALSE",
                _ => "TRUE",
            }
            .to_owned(),
        )
    });
    let (csv, model) = (scratch.write("plays.csv", joined(&plays, ",")), scratch.path("model.ron"));
    let report = json_lines(&["train", "director", &csv, "--json", "-o", &model]).remove(0);
    assert!(report["rows"] == 92 && report["rows_left_out"] == 8, "{report}");
    let notes = [
        "4 rows were left out because the play was not completed",
        "`traps` is empty, first in row 6",
        "under three plays",
    ];
    refuses(0, &["train", "director", &csv], &notes);
    assert!(stdout(&["predict", &model, &csv]).contains("\n'=once,"));
}

#[test]
fn a_log_with_row_ids_and_notes_is_held_out_by_level_and_passes_through_predict() {
    let scratch = Scratch::new();
    let row = |row: usize| {
        let level = row % 40;
        format!("{row},L{level},{level},700 m,\"hard; 50%\",+31 612 345,{}\n", noise(level, 0))
    };
    let csv = scratch.write(
        "log.csv",
        format!("ID,Level,Size,Length,Notes,Phone,Intensity Score\n{}", (0..800).map(row).collect::<String>()),
    );
    let model = scratch.path("model.ron");
    let report = json_lines(&["train", "director", &csv, "--json", "--columns", "size", "-o", &model]).remove(0);
    assert!(report["levels"] == 40 && report["held_out_accuracy"].as_f64().unwrap() < 0.6, "{report}");
    refuses(0, &["train", "director", &csv, "--level-column", "id"], &["a level of its own", "`length`, `notes`"]);
    let predicted = stdout(&["predict", &model, &csv]);
    assert!(predicted.starts_with("ID,Level,Size,") && predicted.contains(",700 m,hard; 50%,'+31 612 345,"));
    refuses(1, &["predict", &model, &csv, "-o", &csv], &["own input"]);
}
