//! The operations, one folder for each job. An operation takes a project and a request, and returns
//! data. None calls another: what two of them need is a rule in `model` or a query in `project`.

pub mod brain;
pub mod browse;
pub mod commit;
pub mod handoff;
pub mod import;
pub mod learn;
pub mod plan;
pub mod recall;
pub mod remember;
pub mod review;
pub mod setup;
pub mod upkeep;
