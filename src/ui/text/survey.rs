//! The survey that `init` begins with. Each row names a few things and counts the rest.

use super::{FAINT, Page, Report, STRONG};
use crate::base::text::{clip, some_of};
use crate::ops::setup::survey::{PlanKind, PlanPlace, Survey};

const NAMED_IN_A_ROW: usize = 4;
const LISTED_AS_OUTDATED: usize = 5;
const PATH_BYTES: usize = 100;

impl Report for Survey {
    fn render(&self, page: &mut Page) {
        page.put(STRONG, &self.project.name);
        if let Some(description) = &self.project.description {
            page.text(format!(": {description}"));
        }
        page.end().gap();
        row(page, "Planning", self.planning.as_deref(), plan_place);
        if self.importable.as_ref().is_none_or(|it| !it.is_empty()) {
            row(page, "To import", self.importable.as_deref(), |format| {
                (*format).to_owned()
            });
        }
        out_of_date(self, page);
        page.gap();
    }
}

fn row<T>(page: &mut Page, label: &str, found: Option<&[T]>, word: impl Fn(&T) -> String) {
    page.text(format!("{label:<11}"));
    match found {
        None => page.line("cannot tell"),
        Some([]) => page.put(FAINT, "none found").end(),
        Some(items) => page.line(some_of(
            &Vec::from_iter(items.iter().map(word)),
            NAMED_IN_A_ROW,
        )),
    };
}

fn plan_place(place: &PlanPlace) -> String {
    let path = clip(&place.path, PATH_BYTES);
    match (place.kind, place.tool) {
        (_, Some(tool)) => format!("{path} ({tool})"),
        (PlanKind::Store, _) => format!("milestones or tasks in {path}/"),
        (PlanKind::Config, _) => format!("{path} (named in the config)"),
        _ => path.into_owned(),
    }
}

fn out_of_date(survey: &Survey, page: &mut Page) {
    let plans = survey.outdated.as_deref().unwrap_or_default();
    if plans.is_empty() {
        return;
    }
    page.heading("Out of date");
    for plan in plans.iter().take(LISTED_AS_OUTDATED) {
        page.line(format!("{} {}", clip(&plan.path, PATH_BYTES), plan.reason));
    }
    if plans.len() > LISTED_AS_OUTDATED {
        page.line(format!("and {} more", plans.len() - LISTED_AS_OUTDATED));
    }
}
