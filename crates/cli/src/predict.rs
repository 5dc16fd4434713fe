//! The `predict` command copies a sheet, and adds a model's prediction to each row.

use std::path::Path;

use levelwright_core::{Error, Problem};
use levelwright_shooter::director::Prediction;
use levelwright_tools::files::CsvResult;
use levelwright_tools::files::csv::Line;

use super::load::Model;
use super::output::{Output, Writes};
use super::{Stop, log};

pub(crate) fn predict(model: &Path, csv: &Path, output: Option<&Path>) -> Result<(), Stop> {
    let (model, sheet) = (Model::load(model)?, crate::own_files::sheet(csv)?);
    let (keys, before): (Vec<&String>, &[&str]) = match &model {
        Model::Director(director) => (director.0.inputs.iter().map(|input| &input.key).collect(), &Prediction::KEYS),
        Model::Rating(model) => (model.inputs.iter().collect(), &[]),
    };
    let inputs: Vec<usize> = keys.into_iter().map(|key| sheet.find(key)).collect::<Result<_, _>>()?;
    // Columns with these names hold an earlier prediction, and are replaced.
    let ours = || before.iter().copied().chain(["prediction"]);
    let kept: Vec<usize> =
        (0..sheet.keys.len()).filter(|&column| ours().all(|key| key != sheet.keys[column])).collect();

    let mut output = Output::open(output, Writes::Csv(CsvResult::Predictions))?;
    let mut header = Line::default();
    kept.iter().map(|&column| sheet.headings[column].as_str()).chain(ours()).fold(&mut header, Line::text);
    output.write(&header.finish())?;
    let (mut blank, mut outside, mut stop) = (0, 0, None);
    let read = sheet.for_each_row(|row| {
        let mut line = Line::default();
        for &column in &kept {
            match row.plain_number(column) {
                Some(number) => line.value(number),
                None => line.text(row.text(column)),
            };
        }
        let values: Vec<Option<f64>> = inputs.iter().map(|&column| row.number(column)).collect::<Result<_, _>>()?;
        match (values.into_iter().collect::<Option<Vec<f64>>>(), &model) {
            (Some(values), Model::Rating(model)) => drop(line.number(model.predict(|input| values[input]))),
            (Some(values), Model::Director(director)) => {
                let prediction = director.predict_from(|input| values[input]);
                outside += usize::from(!director.outside_experience(&values).is_empty());
                prediction.0.into_iter().fold(&mut line, Line::number).value(prediction.intensity().name());
            }
            (None, _) => {
                blank += 1;
                line.blanks(ours().count());
            }
        }
        stop = output.write(&line.finish()).err();
        if stop.is_some() { Err(Error::from(Problem::Cancelled)) } else { Ok(()) }
    });
    stop.map_or(read.map_err(Stop::from), Err)?;
    match &model {
        Model::Director(director) => log(format_args!("The director was {}.", director.0.source.describe())),
        Model::Rating(model) => {
            log(format_args!("The model predicts `{}`, and was {}.", model.target, model.describe()))
        }
    }
    for (rows, what) in
        [(blank, "have an empty input, and so no prediction"), (outside, "lie outside what it was trained on")]
    {
        if rows > 0 {
            log(format_args!("note: {rows} of the rows {what}"));
        }
    }
    output.finish()
}
