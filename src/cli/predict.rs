//! `predict`: a sheet again, with a model's prediction for each row.

use std::path::Path;

use super::output::{Output, Writes, refuse_input};
use super::{Stop, say};
use crate::files::csv::Line;
use crate::files::sheet::Sheet;
use crate::games::shooter::director::{Director, Prediction};
use crate::recipe::{Error, Problem};

pub(super) fn predict(model: &Path, csv: &Path, output: Option<&Path>) -> Result<(), Stop> {
    refuse_input(output, csv)?;
    let (director, sheet) = (Director::load(model)?, Sheet::load(csv)?);
    let inputs: Vec<usize> = director.0.inputs.iter().map(|input| sheet.find(&input.key)).collect::<Result<_, _>>()?;
    // Columns with these names hold an earlier prediction, and give way.
    let ours = || Prediction::KEYS.into_iter().chain(["prediction"]);
    let kept: Vec<usize> =
        (0..sheet.keys.len()).filter(|&column| ours().all(|key| key != sheet.keys[column])).collect();

    let mut output = Output::open(output, Writes::Csv)?;
    let mut header = Line::new();
    kept.iter().map(|&column| sheet.headings[column].as_str()).chain(ours()).fold(&mut header, Line::text);
    output.write(&header.finish())?;
    let (mut blank, mut outside, mut stop) = (0, 0, None);
    let read = sheet.for_each_row(|row| {
        let mut line = Line::new();
        for &column in &kept {
            match row.plain_number(column) {
                Some(number) => line.value(number),
                None => line.text(row.text(column)),
            };
        }
        let values: Vec<Option<f64>> = inputs.iter().map(|&column| row.number(column)).collect::<Result<_, _>>()?;
        match values.into_iter().collect::<Option<Vec<f64>>>() {
            Some(values) => {
                let prediction = director.predict_from(|input| values[input]);
                outside += usize::from(!director.outside_experience(&values).is_empty());
                prediction.0.into_iter().fold(&mut line, Line::number).value(prediction.intensity().name());
            }
            None => {
                blank += 1;
                line.blanks(ours().count());
            }
        }
        stop = output.write(&line.finish()).err();
        if stop.is_some() { Err(Error::from(Problem::Cancelled)) } else { Ok(()) }
    });
    stop.map_or(read.map_err(Stop::from), Err)?;
    say(format_args!("The director was {}.", director.0.source.describe()));
    for (rows, what) in
        [(blank, "have an empty input, and so no prediction"), (outside, "lie outside what it was trained on")]
    {
        if rows > 0 {
            say(format_args!("note: {rows} of the rows {what}"));
        }
    }
    output.finish()
}
