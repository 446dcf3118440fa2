//! The commands that show and change the plan.

mod edit;
mod labels;
mod report;

pub use edit::{
    Done, NewTask, add_milestone, add_task, close_milestone, finish, name_next, namesakes, relabel,
    reopen, set_after, start,
};
pub use report::{Checklists, Overview, Tasks, checklists, next, overview, tasks};
