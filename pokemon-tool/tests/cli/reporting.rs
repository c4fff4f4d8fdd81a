//! The job summary, and the note about the built-in pack.

use crate::workspace::TestWorkspace;

fn write_summary(workspace: &TestWorkspace, existing_contents: &str) -> String {
    workspace.write_file("summary.md", existing_contents);
    let mut command = workspace.create_command("validate game --format github");
    let output = command.env("GITHUB_STEP_SUMMARY", workspace.resolve_path("summary.md")).output().expect("the tool");
    assert_eq!(output.status.code(), Some(1));
    workspace.read_text("summary.md")
}

#[test]
fn job_summary_lists_every_diagnostic_as_code_within_the_size_limit() {
    let workspace = TestWorkspace::new();
    for index in 0..30 {
        workspace.write_file(&format!("game/scripts/s{index}.ron"), r#"[Sound("\n# <img src=x> ```")]"#);
    }
    let summary = write_summary(&workspace, "");
    assert_eq!(summary.matches("error[unknown-id]").count(), 30);
    let markdown_lines = Vec::from_iter(summary.lines().filter(|line| !line.is_empty() && !line.starts_with("    ")));
    assert_eq!(markdown_lines, ["### Pack validation"]);

    let existing_contents = "x".repeat((1 << 20) - 1000);
    let summary = write_summary(&workspace, &existing_contents);
    assert!(summary.starts_with(&existing_contents) && summary.len() <= 1 << 20);
    assert!(summary.contains("error[unknown-id]") && summary.contains("more entries exceed"));
}

#[test]
fn commands_report_falling_back_to_the_built_in_pack_once() {
    let workspace = TestWorkspace::new();
    workspace.write_file("steps.txt", "wait 1\n");
    for command in [
        "validate",
        "playtest --monkey 1",
        "play --input steps.txt",
        "simulate trainer nobody",
        "map render nowhere map.png",
        "map export nowhere map.tmx",
        "bake --check",
        "save check saves",
    ] {
        assert_eq!(workspace.run(command).stderr.matches("built-in game").count(), 1, "{command}");
        assert!(!workspace.run(&format!("--pack game {command}")).stderr.contains("built-in game"), "{command}");
    }
}

#[test]
fn reserved_windows_names_are_not_created() {
    let workspace = TestWorkspace::new();
    for id in ["com1", "LPT9", "aux", "sub/nul"] {
        let run = workspace.run(&format!("--pack game rename move tap {id}"));
        assert!(run.status == 1 && run.stderr.contains("Windows"), "{id}: {}", run.stderr);
    }
    assert_eq!(workspace.run("--pack game rename move tap com10").status, 0);
}
