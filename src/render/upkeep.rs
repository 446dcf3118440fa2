//! The commands that look after memory.

use super::{BAD, FAINT, Page, Report, WARNING};
use crate::entry::Problem;
use crate::text::count;
use crate::upkeep::Checked;

impl Page {
    pub fn problems(&mut self, problems: &[Problem]) -> &mut Page {
        for problem in problems {
            let (style, severity) = if problem.is_error() { (BAD, "error") } else { (WARNING, "warning") };
            self.text(format!("{}:{}: ", problem.path, problem.line))
                .put(style, severity)
                .line(format!(": {}", problem.message));
            self.put(FAINT, format!("    {}", problem.hint)).end();
        }
        self
    }
}

impl Report for Checked {
    fn render(&self, page: &mut Page) {
        self.fixed
            .iter()
            .fold(&mut *page, |page, path| page.line(format!("Fixed {path}")))
            .problems(&self.problems);
        let found = match (self.errors(), self.problems.len() - self.errors()) {
            (0, 0) => "no problems".to_owned(),
            (errors, warnings) => format!("{}, {}", count(errors, "error"), count(warnings, "warning")),
        };
        page.note(format!("Checked {}: {found}.", count(self.checked, "entry")));
    }

    fn has_findings(&self) -> bool {
        self.errors() > 0
    }
}
