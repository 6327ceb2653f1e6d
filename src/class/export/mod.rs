//! A problem packed for others: Gradescope's autograder, and the public part for students.

pub mod gradescope;
pub mod student;
