//! The commands that show and change the plan. Those that change it return what they wrote.

mod add;
mod edit;
mod finish;
mod labels;
mod report;
mod start;

pub use add::{NewTask, add_milestone, add_task, namesakes};
pub use edit::{close_milestone, name_next, relabel, reopen, stop_waiting_for, wait_for};
pub use finish::{Done, finish};
pub use report::{
    Checklists, HandoffState, Overview, Tasks, WhichTasks, checklists, next, overview, tasks,
};
pub use start::start;
