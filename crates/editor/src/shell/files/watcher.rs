//! Watches the files that a project follows, and reads them again when one changes.

use std::path::PathBuf;
use std::time::Duration;

use levelwright_tools::project::{Followed, Project};

use crate::model::Task;

const INTERVAL: Duration = Duration::from_millis(500);

#[derive(Default)]
pub(crate) struct Watcher {
    files: Vec<PathBuf>,
    /// This sends at its start, and whenever one of the files has changed.
    watching: Option<Task<()>>,
    is_due: bool,
    reading: Option<Task<Reading>>,
}

struct Reading {
    before: Project,
    after: Project,
    followed: Followed,
}

impl Watcher {
    /// Returns the project as it is with its files, once they have been read again.
    pub fn update(&mut self, ctx: &egui::Context, project: &Project) -> Option<(Project, Followed)> {
        let files = project.followed_files();
        if files != self.files {
            self.watching = (!files.is_empty()).then(|| watch(ctx, files.clone()));
            self.files = files;
        }
        self.is_due |= !Task::poll(&mut self.watching).is_empty();
        let read = Task::poll(&mut self.reading).pop();
        // An edit that was made meanwhile must not be lost, so the files are read again for it.
        let is_late = read.as_ref().is_some_and(|read| read.before != *project && read.before != read.after);
        self.is_due |= is_late;
        if self.reading.is_none() && read.is_none() && std::mem::take(&mut self.is_due) {
            let before = project.clone();
            self.reading = Some(Task::spawn(ctx, move |reporter| {
                let mut after = before.clone();
                reporter.send(Reading { followed: after.follow_files(), before, after });
            }));
        } else if self.is_due {
            ctx.request_repaint_after(INTERVAL);
        }
        let Reading { before, after, followed } = read.filter(|_| !is_late)?;
        Some((if before == after { project.clone() } else { after }, followed))
    }

    #[cfg(test)]
    pub fn is_busy(&self) -> bool {
        self.reading.is_some() || self.is_due
    }
}

fn watch(ctx: &egui::Context, files: Vec<PathBuf>) -> Task<()> {
    Task::spawn(ctx, move |reporter| {
        let look = || {
            Vec::from_iter(
                files.iter().map(|file| file.metadata().ok().map(|facts| (facts.len(), facts.modified().ok()))),
            )
        };
        let (mut reported, mut last) = (None, look());
        while !reporter.cancel.is_cancelled() {
            std::thread::sleep(INTERVAL);
            // A file that is still being written is left until it has rested for an interval.
            let before = std::mem::replace(&mut last, look());
            if before == last && reported.replace(before).as_ref() != Some(&last) {
                reporter.send(());
            }
        }
    })
}
