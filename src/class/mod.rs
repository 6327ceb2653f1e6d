//! Grading a class: a platform's download in, a gradebook and feedback out.

pub mod intake;
