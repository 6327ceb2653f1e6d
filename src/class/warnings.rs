//! What the teacher should know before the grading starts, though it stops nothing.

use super::intake::Platform;
use super::{Class, Member};
use crate::files::text;

impl Class {
    pub(super) fn find_warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        let platform = self.intake.platform;
        let mut attempts = self.members.iter().flat_map(|member| &member.student.attempts);
        if self.assignment.late.is_set() && !attempts.any(|attempt| attempt.time.is_some()) {
            warnings.push(match platform {
                Platform::Canvas => "Canvas gives no times, so only work that it marks LATE counts as late".into(),
                Platform::Moodle => {
                    "Moodle's zip has no times, so nobody counts as late; give its grading worksheet as --roster".into()
                }
                _ => format!("{} gives no times, so nobody counts as late", platform.name()),
            });
        }
        if self
            .members
            .iter()
            .flat_map(|member| &member.student.attempts)
            .any(|attempt| attempt.commit.is_some())
        {
            warnings.push(
                "lateness goes by commit dates, which students can set; clone at the deadline to be sure"
                    .into(),
            );
        }
        match (platform, &self.upload) {
            (Platform::Moodle, None) => {
                warnings.push("for a file to upload, give Moodle's grading worksheet as --roster".into())
            }
            (Platform::Blackboard, None) => {
                warnings.push(
                    "for a file to upload, give the sheet from Blackboard's Grade Center as --roster".into(),
                );
            }
            (Platform::Brightspace, None) => warnings
                .push("for a file to upload, give the export from Brightspace's Grades as --roster".into()),
            (Platform::Canvas, None) => {
                warnings.push("Canvas imports no grades for anonymous submissions".into())
            }
            (_, upload) => warnings.extend(upload.iter().filter_map(|upload| upload.warning.clone())),
        }
        if !self.intake.ignored.is_empty() {
            let names = text::shorten(&self.intake.ignored.join(", "), 300);
            warnings.push(format!("not taken as anyone's work: {names}"));
        }
        warnings.extend(self.members.iter().flat_map(|member| self.odd_adjustments(member)));
        warnings
    }

    /// More than full marks may be extra credit, so it is not refused.
    fn odd_adjustments(&self, Member { student, adjustment, .. }: &Member) -> Vec<String> {
        let tasks = self.assignment.tasks.iter();
        let scores = tasks
            .filter_map(|task| Some((task.name.as_str(), adjustment.scores.get(&task.name)?.0, task.weight)));
        let total = adjustment.total.map(|total| ("total", total.0, self.assignment.max_total()));
        let excess = scores.chain(total).filter(|(_, given, most)| given > most);
        let mut oddities: Vec<String> =
            excess.map(|(what, given, most)| format!("`{what}` is {given} out of {most}")).collect();
        if student.attempts.is_empty() && !adjustment.files.is_empty() {
            oddities.push("`files` chooses among a student's own files, and there are none".into());
        }
        oddities.into_iter().map(|oddity| format!("[students.\"{}\"]: {oddity}", student.id)).collect()
    }
}
