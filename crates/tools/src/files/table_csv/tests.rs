use std::sync::Arc;

use levelwright_core::{Properties, Range, Row, Rows, Table, TableSchema, Value};
use levelwright_rpg::RecordTable;
use levelwright_runtime::Kind;

use super::{Field, write};
use crate::files::WantedTable;
use crate::sheet::{SheetFile, SheetOptions};

fn shipped_tables() -> impl Iterator<Item = Table> {
    Kind::ALL.iter().flat_map(|kind| kind.default_inputs().tables.to_vec())
}

fn schema(key: &str) -> Arc<TableSchema> {
    shipped_tables().find(|table| table.schema.key == key).unwrap().schema
}

fn read(schema: &Arc<TableSchema>, bytes: impl AsRef<[u8]>) -> Result<Table, String> {
    read_as(".csv", schema, bytes)
}

fn read_as(suffix: &str, schema: &Arc<TableSchema>, bytes: impl AsRef<[u8]>) -> Result<Table, String> {
    let file = tempfile::NamedTempFile::with_suffix(suffix).unwrap();
    std::fs::write(&file, bytes).unwrap();
    let wanted = WantedTable { kind: Kind::Dungeon, current: schema.default_table() };
    wanted.load(file.path(), &SheetOptions::default()).map(|read| read.table).map_err(|error| error.to_string())
}

fn properties(entries: &[(&str, &str)]) -> Properties {
    Properties::from_entries(entries.iter().map(|&(key, text)| (key.to_owned(), text.to_owned())))
}

fn row(schema: &TableSchema, name: &str, cells: &[(&str, f64, f64)]) -> Row {
    let mut row = schema.new_row(name);
    cells.iter().for_each(|&(key, low, high)| row.cells[schema.column(key).unwrap()] = Range::between(low, high));
    row
}

#[rustfmt::skip]
const AWKWARD: &[&str] = &[
    "=1+1", "-5", "@home", "'=x", "''", "'tis", "1-2", "1..2", "007", "1,5", "name", "a, b; c|d", "say \"hi\"", "Zoë 龍",
    "n/a", "Total", "```", "", " padded ", "\t=x", "two\r\nlines,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,\n",
];

#[test]
fn every_table_of_every_kind_comes_back_the_same() {
    for shipped in shipped_tables() {
        let schema = &shipped.schema;
        let mut awkward = shipped.clone();
        if schema.rows != Rows::Shipped {
            let names = AWKWARD.iter().filter(|name| !name.is_empty() && name.trim() == **name);
            awkward.rows.extend(names.map(|name| schema.new_row(name)));
        }
        for (index, row) in awkward.rows.iter_mut().enumerate() {
            let entries = AWKWARD.iter().copied().zip(AWKWARD.iter().copied().cycle().skip(index)).skip(index % 3);
            row.properties = properties(&entries.chain([("Prefab", "A"), ("prefab", "b")]).collect::<Vec<_>>());
            for (cell, column) in row.cells.iter_mut().zip(&schema.columns) {
                *cell = match column.domain.limits() {
                    // It could be taken for 1125.
                    Range::Span(span) if index % 2 == 0 && !column.domain.is_whole() => {
                        Range::only(Value::Number(span.clamp(1.125)))
                    }
                    limits if column.constant => Range::only(limits.lowest()),
                    limits => limits,
                };
            }
        }
        for table in [shipped.clone(), awkward] {
            let wanted = WantedTable { kind: Kind::Dungeon, current: table.clone() };
            let pasted = wanted.read(&SheetFile::pasted(wanted.to_clipboard()), &SheetOptions::default());
            let pasted = pasted.map(|read| read.table).map_err(|error| error.to_string());
            for back in
                [read(schema, write(&table)), read_as(".xlsx", schema, super::xlsx::write(&table).unwrap()), pasted]
            {
                assert_eq!(back.map(|table| table.rows), Ok(table.rows.clone()), "{}", schema.key);
            }
        }
    }
}

#[test]
fn every_column_is_found_under_the_editors_label() {
    let has_own_headings = |table: &Table| Field::all_of(table).iter().any(|field| matches!(field, Field::Own(_)));
    for table in shipped_tables().filter(|table| !has_own_headings(table)) {
        let (schema, written) = (&table.schema, String::from_utf8(write(&table)).unwrap());
        for has_units in [false, true] {
            let labels = schema.columns.iter().map(|column| match has_units && !column.unit.is_empty() {
                true => format!(",\"{} ({})\"", column.label, column.unit),
                false => format!(",\"{}\"", column.label),
            });
            let labels = labels.chain(schema.texts.iter().map(|text| format!(",{}", text.label)));
            let rows = written.split_once('\n').unwrap().1;
            let text = format!("{}{}\n{rows}", schema.row_noun, labels.collect::<String>());
            assert_eq!(read(schema, text).map(|table| table.rows), Ok(table.rows.clone()), "{}", schema.key);
        }
    }
}

#[test]
fn text_that_a_spreadsheet_would_run_or_convert_is_guarded() {
    let schema = &schema("objects");
    let row = |name, entries: &[(&str, &str)]| Row {
        properties: properties(entries),
        ..row(schema, name, &[("tiles_per_object", 20.0, 25.0)])
    };
    let rows = vec![row("=trap", &[("Cost", "5")]), row("1-2", &[("Cost", "007"), ("tag", "")])];
    assert_eq!(
        String::from_utf8(write(&Table { schema: schema.clone(), rows })).unwrap(),
        "name,icon,solid,tiles_per_object,colour,effect,amount,delay,stock,price,hidden,properties.Cost,properties.tag\n\
         '=trap,star,yes,20..25,usual,none,15,1,1,0,no,5,\n\
         '1-2,star,yes,20..25,usual,none,15,1,1,0,no,'007,'\n"
    );
    assert!(
        write(&Table { schema: schema.clone(), rows: vec![row("Zoë", &[])] }).starts_with("\u{feff}name".as_bytes())
    );
}

#[test]
fn each_way_of_saving_or_typing_gives_the_same_table() {
    let schema = &schema("species");
    let rows = vec![
        row(schema, "Zoë Müller", &[("move_speed", 1.5, 2.125), ("flee_health", 25.0, 25.0), ("accuracy", 0.6, 0.9)]),
        // Its other cells are the shipped dodger's.
        row(schema, "dodger", &[("move_speed", 1.0, 2.0)]),
    ];
    let clean = "name,move_speed,flee_health,accuracy\nZoë Müller,1.5..2.125,25,0.6..0.9\ndodger,1..2,,\n";
    let continental = clean.replace(',', ";").replace("..", "-").replace('.', ",");
    let headed = |header: &str| format!("{header}\n{}", clean.split_once('\n').unwrap().1);
    let mut files: Vec<Vec<u8>> = [
        clean.to_owned(),
        clean.replace(',', ";"),
        clean.replace(',', "\t").replace('\n', "\r\n"),
        clean.replace(',', " , ").replace('\n', ",,\r"),
        clean.replace("..", "-"),
        clean.replace("..", "–"),
        clean.replace("..", " to "),
        clean.replace("..", "…"),
        clean.replace(",25,", ",25%,").replace("0.6..0.9", "60-90%").replace("1..2", "1 - 2 tiles/s"),
        clean.replace(",,\n", ""),
        continental.replace('-', ".."),
        format!("\u{feff}{clean}"),
        format!("Species\nVersion,3,2026\n\n,,,\n{}", clean.replace('\n', "\n\n")),
        format!("```csv\n{clean}```\n"),
        format!("sep=;\nSpecies;;;\n{continental}"),
        headed("Species,Move speed (tiles/s),Flee Health [%],ACCURACY"),
        ",accuracy,Name,,move-speed,flee_health\n,0.6..0.9,Zoë Müller,,1.5..2.125,25\n,,dodger,,1..2\n".to_owned(),
    ]
    .map(String::into_bytes)
    .into();
    files.push(encoding_rs::WINDOWS_1252.encode(&continental).0.into_owned());
    files.push(format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect());
    for file in files {
        assert_eq!(read(schema, &file).map(|table| table.rows), Ok(rows.clone()), "{}", String::from_utf8_lossy(&file));
    }
}

#[test]
fn a_number_that_could_be_thousands_follows_the_other_numbers() {
    let schema = &schema("species");
    for (text, health) in [
        ("name,health,properties.note\na,1.125,\"1,5\"", Some(1.125)),
        ("name,health,vision\na,\"1,125\",2.5", Some(1125.0)),
        ("name;health;vision\na;1,125;2,5", Some(1.125)),
        ("name;health;vision\na;1.125;2,5", Some(1125.0)),
        ("name;health\na;1,125", None),
        // A continental spreadsheet rewrites our numbers, and leaves our ranges alone.
        ("name;health;vision\na;1,125;2.5..3", None),
        ("name;health;vision\na;1..1.125;2,5", None),
        ("name;health;vision\na;1,5;2.5..3", Some(1.5)),
    ] {
        match read(schema, text) {
            Ok(table) => {
                assert_eq!(
                    Some(table.rows[0].cells[schema.column("health").unwrap()].lowest().as_f64()),
                    health,
                    "{text}"
                )
            }
            Err(message) => assert!(health.is_none() && message.contains("thousands or decimals"), "{text}: {message}"),
        }
    }
}

#[test]
fn a_table_of_few_rows_or_only_words_is_read() {
    let (objects, player) = (&schema("objects"), &schema("player"));
    assert_eq!(read(objects, "Props\nname;icon").unwrap().rows, []);
    assert_eq!(read(objects, "name\nold torch\n").unwrap().rows, [objects.new_row("old torch")]);
    let table = read(objects, "Props\nObject kind;Solid\na;No\nb;Y\nc;FALSE\n").unwrap();
    let solid = table.rows.iter().map(|row| row.cells[objects.column("solid").unwrap()].lowest().as_f64());
    assert_eq!(solid.collect::<Vec<_>>(), [0.0, 1.0, 0.0]);
    assert_eq!(read(player, "Health\n7\n").unwrap().rows, [row(player, "player", &[("health", 7.0, 7.0)])]);
    assert_eq!(read(&schema("guns"), "name\n").unwrap().rows, schema("guns").default_table().rows);
}

#[test]
fn a_fault_is_refused_with_its_row_column_and_cause() {
    let too_many = format!("name\n{}", (0..600).map(|row| format!("s{row}\n")).collect::<String>());
    let cases: &[(&str, &[&str])] = &[
        ("Title\nname,helth\na,1", &["row 2, column 2", "did you mean `health`?", "`properties.NAME`"]),
        ("name,Move speed (km/h)\na,1", &["no column `Move speed (km/h)`", "(tiles/s)"]),
        ("name,weight,Spawn weight\na,1,2", &["column 3", "`weight` stands twice"]),
        ("health\n1", &["`name` is missing"]),
        ("name,Health\n\na,lots", &["row 3, column `Health`", "`lots`", "a number from 1"]),
        ("name,health\na,yes", &["row 2", "`yes`"]),
        ("name,health\na,5..", &["row 2", "`5..`"]),
        ("name,health\na,9-3", &["row 2", "reversed"]),
        ("name,health\na,-3", &["row 2", "cannot be -3"]),
        ("name,health\na,25%", &["row 2", "no percent sign"]),
        ("name,health\na,02-Jan", &["row 2", "a date"]),
        ("name,health\na,2026-01-02", &["row 2", "a date"]),
        ("name,reward\na,1.5", &["row 2", "whole number"]),
        ("name,weight\na,1..2", &["row 2, column `weight`", "one value"]),
        ("name,icon\na,skul", &["row 2, column `icon`", "skull"]),
        ("name,health\na,1\nA,2", &["row 3, column `name`", "stands twice"]),
        ("name,health\n,1", &["row 2", "needs a name"]),
        ("name,,health\na,b,1", &["row 2", "column 2 has no heading"]),
        ("name,weight,health,\nmole,3,12,too weak?", &["row 2", "column 4 has no heading"]),
        ("name,health\na,1,5", &["row 2", "3 cells"]),
        ("name,health\n\"a,1\n", &["row 2", "not closed"]),
        ("name,health\n", &["at least one species"]),
        ("a,1\nb,2", &["no header", "`name`"]),
        ("\n", &["empty"]),
        ("PK\u{3}\u{4}\0\0", &["not CSV"]),
        (&too_many, &["500 rows"]),
    ];
    for (text, words) in cases {
        let message = read(&schema("species"), text).map(|table| table.rows).unwrap_err();
        assert!(words.iter().all(|word| message.contains(word)), "{text:?}: {message}");
    }
}

proptest::proptest! {
    #[test]
    fn any_text_in_a_property_comes_back(key in "[ '=1a.,\"\né-]{0,4}", text in "[ '=01e.,;\"\r\n\té-]{0,6}") {
        let schema = &schema("objects");
        let rows = vec![Row { properties: properties(&[(&key, &text)]), ..schema.new_row("a") }];
        let table = Table { schema: schema.clone(), rows };
        proptest::prop_assert_eq!(read(schema, write(&table)).map(|table| table.rows), Ok(table.rows));
    }

    #[test]
    fn any_cells_give_a_valid_table_or_a_message(cells in "[a019e.,;%'\"\n –…é-]{0,16}") {
        if let Ok(table) = read(&schema("species"), format!("name,accuracy,icon\na,{cells}")) {
            proptest::prop_assert!(table.validate().is_ok());
        }
    }
}

#[test]
fn a_line_of_sums_among_records_is_left_out_though_it_fills_every_cell() {
    let species = "name,hp,atk,def,spa,spd,spe\nBat,9,9,9,9,9,9\nEel,8,9,9,9,9,9\nTotal,17,18,18,18,18,18\n";
    let types = "name,Hot,Wet\nHot,0.5,1.5\nWet,0.75,\nTotal,1.25,1.5\n";
    for (table, sheet) in [(RecordTable::Species, species), (RecordTable::Types, types)] {
        assert_eq!(read(table.schema(), sheet).unwrap().rows.len(), 2);
        assert_eq!(read(table.schema(), sheet.replace("Total,1", "Total,2").replace("18", "9")).unwrap().rows.len(), 3);
    }
}

#[test]
fn a_studios_headings_give_columns_resistances_notes_and_looks_of_their_own() {
    let schema = &schema("units");
    let clean = "Name,HP,Armor,Magic Resist,Flying,Heal/s,Bounty,Notes\n\
                 Rat,20,0,0,no,0,3,fodder\nPriest,90,12.5%,85%,no,12,,\nImp,30,,-50%,yes,0,0,\n";
    let table = read(schema, clean).unwrap();
    let column =
        |key| table.rows.iter().map(|row| row.cells[schema.column(key).unwrap()].lowest().as_f64()).collect::<Vec<_>>();
    assert_eq!(
        [column("health"), column("heal"), column("bounty")],
        [[20.0, 90.0, 30.0], [0.0, 12.0, 0.0], [3.0, -1.0, 0.0]]
    );
    let resistances: Vec<&str> = table.rows.iter().map(|row| &*row.texts[1]).collect();
    assert_eq!(
        (resistances, table.rows[0].properties.get("notes")),
        (vec!["", "physical 12.5%, magic 85%", "magic -50%"], Some("fodder"))
    );
    for looks in [column("icon"), column("colour")] {
        assert!(looks[0] != looks[1] && looks[1] != looks[2] && looks[0] != looks[2]);
    }
    for same in [
        clean.replace("12.5%", "0.125").replace("85%", "0.85"),
        clean.replace('%', "").replace("Armor", "armour (%)").replace("Magic Resist", "Resistance to magic %"),
        clean.replace(',', ";").replace('.', ",").replace("Magic Resist", "MagicResist"),
    ] {
        assert_eq!(read(schema, &same).map(|table| table.rows), Ok(table.rows.clone()), "{same}");
    }
    let message = read(schema, clean.replace("85%", "85")).map(|table| table.rows).unwrap_err();
    assert!(
        message.contains("row 3, column `Magic Resist`") && message.contains("add `%` to its heading"),
        "{message}"
    );
    let chosen = read(schema, "name,Armor\ntank,electric\n").unwrap();
    assert!(
        chosen.rows[0].cells[schema.column("armour").unwrap()].lowest() == Value::Choice(2)
            && chosen.rows[0].texts[1].is_empty()
    );
}

#[test]
fn an_empty_damage_type_keeps_the_shipped_towers_and_a_cleared_one_is_written_out() {
    let towers = schema("towers");
    let mut table = read(&towers, "name,cost,damage_type\nlaser,20,\narcher,10,\n").unwrap();
    assert_eq!([&table.rows[0].texts[0], &table.rows[1].texts[0]], ["electric", ""]);
    table.rows[0].texts[0].clear();
    assert_eq!(read(&towers, super::write(&table)).unwrap().rows[0].texts[0], "physical");
}

#[test]
fn a_block_of_cells_is_pasted_from_a_cell_on_and_an_empty_line_keeps_its_row() {
    let wanted = WantedTable { kind: Kind::Dungeon, current: schema("species").default_table() };
    let health = wanted.current.schema.column("health").unwrap();
    let mut expected = wanted.current.clone();
    expected.rows[1].cells[health] = Range::between(12.5, 12.5);
    expected.rows[3].cells[health] = Range::between(3.0, 4.0);
    assert_eq!(wanted.with_pasted_cells("12,5\r\n\r\n3..4\r\n", 1, health).unwrap().rows, expected.rows);
    let past_end = wanted.with_pasted_cells("1\n2", expected.rows.len() - 1, health).map(|table| table.rows);
    assert!(past_end.unwrap_err().to_string().contains("past the end"));
}
