//! The HTML report, and a project's targets as a test.

use std::fs;
use std::process::Command;

use base64::Engine;
use levelwright::Recipe;

use crate::support::{Scratch, json, refuses, replace, run, skip_without, stdout};

const HOSTILE: &str = "<script>alert('x')</script>&\"";

#[test]
fn a_report_stands_alone_keeps_text_as_text_and_can_be_repeated_from_itself() {
    let scratch = Scratch::new();
    let mut recipe = Recipe::preset("waves/plain").unwrap();
    recipe.set("waves", "6").unwrap();
    let recipe = recipe.renamed(&recipe.plan_rename("units", "drone", HOSTILE).unwrap()).unwrap();
    let (before, page) = (scratch.write("a.ron", recipe.to_ron()), scratch.path("page.html"));
    let change = format!("--set=units.{HOSTILE}.health=400");
    let args = [
        "report",
        &before,
        &before,
        &change,
        "--require=leaks<9000",
        "--target=mean:leaks=..500",
        "--count=6",
        "-o",
        &page,
    ];
    stdout(&args);

    let html = fs::read_to_string(&page).unwrap();
    assert!(
        !html.contains("<script")
            && !html.contains("http:")
            && !html.contains("https:")
            && !html.contains(&scratch.path(""))
    );
    for part in [
        "Units, &lt;script&gt;alert('x')&lt;/script&gt;&amp;&quot;: Health</td><td>10</td><td>400",
        "Rule leaks&lt;9000</td><td>absent</td><td>required",
        "dominant",
        "1 of 1 met",
        "<svg",
        "data:image/png",
        "6 samples of A",
    ] {
        assert!(html.contains(part), "{part}");
    }

    for name in ["before.ron", "after.ron"] {
        let data = html
            .split(&format!("download=\"{name}\" href=\"data:text/plain;base64,"))
            .nth(1)
            .unwrap()
            .split('"')
            .next()
            .unwrap();
        scratch.write(name, base64::prelude::BASE64_STANDARD.decode(data).unwrap());
    }
    let line = html.split("<pre>levelwright ").nth(1).unwrap().split("</pre>").next().unwrap().replace('\'', "");
    assert!(
        crate::support::command(&line.split(' ').collect::<Vec<_>>())
            .current_dir(scratch.path(""))
            .output()
            .unwrap()
            .status
            .success()
    );
    let figures = |html: &str| html.split_once("<h2>What changed").unwrap().1.split("<!--").next().unwrap().to_owned();
    assert!(figures(&html) == figures(&fs::read_to_string(scratch.path("report.html")).unwrap()));

    stdout(&["report", "gun", "--count=9", "-o", &scratch.path("alone.html")]);
    replace(&page, "<h1>", "<h1>For Monday: ");
    refuses(1, &args, &["would destroy it"]);
}

#[test]
fn check_fails_on_a_missed_target_and_writes_junit_either_way() {
    let scratch = Scratch::new();
    let project = |targets: &str| {
        let recipes = format!("{HOSTILE:?}: (kind: \"dungeon\", metrics: {{\"per_room\": \"enemies / rooms\"}})");
        scratch.write(
            "game.ron",
            format!("(format: 1, recipes: {{{recipes}}}, tuning: {{{HOSTILE:?}: (targets: [{targets}])}})"),
        )
    };
    let (path, junit) = (project(""), scratch.path("junit.xml"));
    refuses(1, &["check", &path, "--targets"], &["no saved targets"]);

    project(r#""per_room=0..", "mean:bots.completed=0.3..1""#);
    let report = json(&["check", &path, "--targets", "--junit", &junit, "--json"]);
    assert!(report["ok"] == true && report["files"][0]["targets"].as_array().unwrap().len() == 2);

    replace(&project(r#""mean:per_room=0..""#), "enemies / rooms", "1 / (chests > 3)");
    assert!(
        String::from_utf8_lossy(&run(&["check", &path, "--targets"]).stdout)
            .contains("seeds that give a value, where it takes half")
    );

    project(r#""per_room=0..", "mean:enemies=500..""#);
    assert!(run(&["check", &path]).status.success());
    let failed = run(&["check", &path, "--targets", "--junit", &junit]);
    assert!(
        failed.status.code() == Some(1)
            && String::from_utf8_lossy(&failed.stdout).contains("mean:enemies=500.. is missed: the mean is")
    );

    let read = "import sys, xml.etree.ElementTree as x; r = x.parse(sys.argv[1]).getroot(); f = r.find('.//failure/..'); \
                print(r.get('tests'), r.get('failures'), f.get('name'), f.get('classname'))";
    let Ok(parsed) = Command::new("python3").args(["-c", read, &junit]).output() else {
        return skip_without("python3");
    };
    assert_eq!(String::from_utf8_lossy(&parsed.stdout).trim(), format!("3 1 mean:enemies=500.. {path}: {HOSTILE}"));
}
