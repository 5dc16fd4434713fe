//! Writes verdicts as JUnit XML, which build servers show as tests.

use maud::{PreEscaped, html};

pub struct TestCase {
    /// The file or the recipe that the test is about.
    pub suite: String,
    pub name: String,
    pub passed: bool,
    pub detail: String,
}

/// Neighbouring cases of one suite are grouped under it.
pub fn junit_xml(cases: &[TestCase]) -> Vec<u8> {
    let failures = |cases: &[TestCase]| cases.iter().filter(|case| !case.passed).count();
    let xml = html! {
        (PreEscaped("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"))
        testsuites name="levelwright" tests=(cases.len()) failures=(failures(cases)) {
            @for suite in cases.chunk_by(|a, b| a.suite == b.suite) {
                "\n"
                testsuite name=(suite[0].suite) tests=(suite.len()) failures=(failures(suite)) errors="0" {
                    @for case in suite {
                        "\n"
                        testcase classname=(case.suite) name=(case.name) {
                            @if case.passed { system-out { (case.detail) } }
                            @else { failure message=(case.detail) { (case.detail) } }
                        }
                    }
                }
            }
        }
    };
    // XML cannot hold these characters, not even escaped.
    let is_forbidden =
        |letter: char| letter.is_control() && !"\n\r\t".contains(letter) || matches!(letter, '\u{fffe}' | '\u{ffff}');
    crate::files::stamped_markup(xml.into_string().replace(is_forbidden, "\u{fffd}"))
}
