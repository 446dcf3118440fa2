//! What went wrong beside a command's answer. It is collected here, and the front end mentions it
//! at the end.

use anyhow::Result;

use super::Project;
use crate::base::error::Failure;
use crate::model::{Problem, ProblemCode};
use crate::store::FOLDER;

impl Project {
    pub fn report(&self, problem: Problem) {
        let mut problems = self.problems.borrow_mut();
        // One cause is often met once for each entry.
        if problems.last() != Some(&problem) {
            problems.push(problem);
        }
    }

    /// The answer to a side question, which should not stop the command. If there is none, the user
    /// is warned, and the caller must treat it as unknown. `question` follows the words "cannot
    /// tell".
    pub fn or_unknown<T>(&self, question: &str, answer: Result<T>) -> Option<T> {
        match answer {
            Ok(answer) => Some(answer),
            Err(error) => {
                let failure = Failure::of(&error);
                let message = format!("cannot tell {question}: {}", failure.message);
                log::warn!("{message}");
                self.report(
                    Problem::warning(ProblemCode::CannotTell, 1, message, failure.remedy)
                        .at(FOLDER),
                );
                None
            }
        }
    }

    /// What is wrong with the files that this command looked at, each thing once.
    pub fn problems(&self) -> Vec<Problem> {
        let mut problems = Vec::new();
        if let Some(index) = self.index.get() {
            // Reading the config reports its fault, if it has one.
            self.config();
            problems.extend(index.document_problems());
            problems.extend(
                self.or_unknown("which entries cannot be read", index.problems())
                    .into_iter()
                    .flatten(),
            );
        }
        for folder in self.repo.unseen_folders() {
            let message = format!("cannot tell what has changed in the folder {folder}");
            let remedy = "make it readable, or add it to .gitignore";
            problems.push(Problem::warning(ProblemCode::CannotTell, 1, message, remedy).at(FOLDER));
        }
        let ignored = self.or_unknown("whether git ignores the new entry", self.newly_ignored());
        for problem in self
            .problems
            .take()
            .into_iter()
            .chain(ignored.into_iter().flatten())
        {
            if !problems.contains(&problem) {
                problems.push(problem);
            }
        }
        problems
    }
}
