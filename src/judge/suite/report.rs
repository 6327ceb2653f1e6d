//! Reads what a run of a suite reports. Code under test could write it, so any bytes must be safe to read.
//!
//! A harness appends lines of fields. Tabs part them, and `\\`, `\n` and `\t` are escaped.
//!
//! | line | means |
//! | --- | --- |
//! | `ready` | the framework has started, and no code under test has run |
//! | `case NAME FILE…` | the suite has this case |
//! | `weight NUMBER` | the case just listed has this weight |
//! | `load PREFIX` | the cases whose names begin so are being loaded |
//! | `start NAME` | this case begins |
//! | `pass`, `fail`, `error` or `skip`, then `NAME MILLISECONDS MESSAGE TRACE` | it has ended |
//! | `part=SHARE`, then the same | it has ended, and earns this share of its points |

use quick_xml::events::{BytesStart, Event};

use crate::problem::SuiteCase;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Status {
    Pass,
    /// The case gave itself this share of its points, which is less than all.
    Part(f64),
    /// An assertion failed.
    Fail,
    #[default]
    Error,
    Skip,
}

#[derive(Clone, Debug, Default)]
pub struct Ended {
    pub name: String,
    pub status: Status,
    pub milliseconds: Option<f64>,
    pub message: String,
    pub trace: String,
}

#[derive(Default)]
pub struct Report {
    pub is_ready: bool,
    pub listed: Vec<SuiteCase>,
    /// In order.
    pub ended: Vec<Ended>,
    /// What was under way at the end.
    pub started: Option<String>,
    pub loading: Option<String>,
}

impl Report {
    pub fn of_harness(text: &str) -> Self {
        let unescape = |field: &str| {
            Vec::from_iter(field.split("\\\\").map(|it| it.replace("\\n", "\n").replace("\\t", "\t")))
                .join("\\")
        };
        let mut report = Self::default();
        // A last line with no end was cut short.
        for line in text.split_inclusive('\n').filter_map(|line| line.strip_suffix('\n')) {
            let mut fields = line.split('\t').map(unescape);
            let mut next = || fields.next().unwrap_or_default();
            let (word, name) = (next(), next());
            let status = match &*word {
                "pass" => Status::Pass,
                "fail" => Status::Fail,
                "error" => Status::Error,
                "skip" => Status::Skip,
                other if let Some(share) = other.strip_prefix("part=") => share
                    .parse()
                    .ok()
                    .filter(|it| (0.0..1.0).contains(it))
                    .map_or(Status::Error, Status::Part),
                other => {
                    match other {
                        "ready" => report.is_ready = true,
                        "case" => report.listed.push(SuiteCase::new(name, fields.collect())),
                        "weight" if let Some(case) = report.listed.last_mut() => {
                            case.weight = name.parse().ok().filter(|it| (0.0..=1e6).contains(it));
                        }
                        "load" => (report.loading, report.started) = (Some(name), None),
                        "start" => report.started = Some(name),
                        _ => {}
                    }
                    continue;
                }
            };
            let milliseconds = next().parse().ok().filter(|time: &f64| (0.0..1e9).contains(time));
            report.ended.push(Ended { name, status, milliseconds, message: next(), trace: next() });
            report.started = None;
        }
        report
    }

    /// JUnit XML, as far as it is well formed.
    pub fn of_xml(text: &str) -> Self {
        let attribute = |tag: &BytesStart, name: &str| {
            let raw = tag.try_get_attribute(name).ok()??.value;
            Some(unescaped(&raw))
        };
        let (mut reader, mut ended, mut open) =
            (quick_xml::Reader::from_str(text), Vec::new(), None::<Ended>);
        loop {
            let (tag, has_body) = match reader.read_event() {
                Ok(Event::Start(tag)) => (tag, true),
                Ok(Event::Empty(tag)) => (tag, false),
                Ok(Event::End(tag)) if tag.name().as_ref() == "testcase" => {
                    ended.extend(open.take());
                    continue;
                }
                Ok(Event::Eof) | Err(_) => return Self { is_ready: true, ended, ..Self::default() },
                Ok(_) => continue,
            };
            let status = match tag.name().as_ref() {
                "testcase" => {
                    let parts =
                        ["classname", "name"].map(|key| attribute(&tag, key).filter(|it| !it.is_empty()));
                    let name = Vec::from_iter(parts.into_iter().flatten()).join(".");
                    let seconds = attribute(&tag, "time").and_then(|time| time.parse::<f64>().ok());
                    let milliseconds = seconds.filter(|it| (0.0..1e6).contains(it)).map(|it| it * 1000.0);
                    let was_run = attribute(&tag, "status").is_none_or(|status| status != "notrun");
                    let status = if was_run { Status::Pass } else { Status::Skip };
                    open = Some(Ended { name, status, milliseconds, ..Ended::default() });
                    ended.extend(open.take_if(|_| !has_body));
                    continue;
                }
                "failure" => Status::Fail,
                "error" => Status::Error,
                "skipped" => Status::Skip,
                _ => continue,
            };
            let span = has_body.then(|| reader.read_to_end(tag.name()).ok()).flatten();
            let body =
                span.and_then(|span| text.get(span.start as usize..span.end as usize)).unwrap_or_default();
            let data = body.trim().strip_prefix("<![CDATA[").and_then(|rest| rest.strip_suffix("]]>"));
            if let Some(case) =
                open.as_mut().filter(|case| matches!(case.status, Status::Pass | Status::Skip))
            {
                (case.status, case.message) = (status, attribute(&tag, "message").unwrap_or_default());
                case.trace = data.map_or_else(|| unescaped(body), str::to_owned);
            }
        }
    }
}

fn unescaped(text: &str) -> String {
    quick_xml::escape::unescape(text).map_or_else(|_| text.to_owned(), Into::into)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::damage::{config, damaged};

    const XML: &str = r#"<testsuites><testsuite><testcase classname="a" name="b &amp; c" time="0.5"/>
        <testcase name="d"><failure message="no">1 &lt; 2</failure><system-out>x</system-out></testcase>
        <testcase name="e"><skipped/></testcase><testcase name="cut"><system-out>"#;
    const LINES: &str = "ready\nstart\ta\nfail\ta\t1.5\tone\\ttwo\tx\\\\n\\ny\nstart\tb\npass\tb";

    #[test]
    fn only_cases_that_have_ended_count() {
        let seen = |report: Report| {
            Vec::from_iter(report.ended.into_iter().map(|it| (it.name, it.status, it.trace)))
        };
        let case = |name: &str, status, trace: &str| (name.to_owned(), status, trace.to_owned());
        assert_eq!(
            seen(Report::of_xml(XML)),
            [
                case("a.b & c", Status::Pass, ""),
                case("d", Status::Fail, "1 < 2"),
                case("e", Status::Skip, "")
            ]
        );
        assert_eq!(Report::of_harness(LINES).started.as_deref(), Some("b"));
        assert_eq!(seen(Report::of_harness(LINES)), [case("a", Status::Fail, "x\\n\ny")]);
    }

    proptest! {
        #![proptest_config(config(1000))]

        #[test]
        fn a_damaged_report_invents_no_pass(text in damaged(&[XML, LINES], &["<", ">", "\t", "\n", "\\", "&"])) {
            let passes = |report: Report| report.ended.iter().filter(|it| it.status == Status::Pass).count();
            prop_assert!(passes(Report::of_xml(&text)) <= text.matches("<testcase").count());
            prop_assert!(passes(Report::of_harness(&text)) <= text.matches("pass").count());
        }
    }
}
