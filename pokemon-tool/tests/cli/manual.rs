//! The manual's commands succeed, and its links resolve.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
};

use crate::workspace::TestWorkspace;

/// The README, the changelog, the contributor guide and each page of `docs/`, with its text.
fn read_pages() -> Vec<(PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let manual = fs::read_dir(root.join("docs")).expect("the manual").flatten().map(|entry| entry.path());
    let paths = manual.chain(["README.md", "CHANGELOG.md", "CONTRIBUTING.md"].map(|name| root.join(name)));
    let pages = paths.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    pages.map(|path| (path.clone(), fs::read_to_string(path).expect("a page"))).collect()
}

/// The text outside the fenced blocks of `page`.
fn iter_prose(page: &str) -> impl Iterator<Item = &str> {
    page.split("```").step_by(2)
}

/// A page's fenced blocks, each starting with its language.
fn iter_code_blocks(page: &str) -> impl Iterator<Item = &str> {
    page.split("```").skip(1).step_by(2)
}

/// The arguments of a line that runs the tool.
fn extract_arguments(line: &str) -> Option<&str> {
    let line = line.trim_start_matches(['$', ' ', '-']).trim_start_matches("run: ");
    let arguments = line.strip_prefix("pokemon-tool ").or_else(|| Some(line.split_once("-p pokemon-tool -- ")?.1))?;
    arguments.split(" #").next()
}

#[test]
fn every_command_and_flag_that_is_mentioned_exists() {
    let (workspace, pages) = (TestWorkspace::new(), read_pages());
    let commands = workspace.list_subcommands("");
    let is_command = |code: &&str| commands.iter().any(|command| code.split(' ').next() == Some(command.as_str()));
    let mut mentions = BTreeSet::new();
    for (_, page) in &pages {
        let quoted = iter_prose(page).flat_map(|text| text.split('`').skip(1).step_by(2));
        mentions.extend(quoted.filter_map(|code| extract_arguments(code).or(Some(code).filter(is_command))));
        mentions.extend(iter_code_blocks(page).flat_map(str::lines).filter_map(extract_arguments));
    }
    assert!(mentions.len() >= 30, "only {mentions:?} were found");
    for mention in mentions {
        let words = mention.split_whitespace().map(|word| word.trim_matches(['[', ']']));
        let after_pack = words.clone().skip(if mention.starts_with("--pack") { 2 } else { 0 });
        let path: Vec<&str> = after_pack.take_while(|word| word.chars().all(char::is_lowercase)).collect();
        let help = workspace.run(&format!("{} --help", path.join(" ")));
        assert_eq!(help.status, 0, "`{mention}`: {}", help.stderr);
        for flag in words.filter(|word| word.starts_with("--")) {
            assert!(help.stdout.split_whitespace().any(|word| word == flag), "`{mention}` has no {flag}");
        }
    }
}

#[test]
fn the_commands_of_each_shell_block_succeed_in_order() {
    let mut command_count = 0;
    for (path, page) in read_pages() {
        for block in iter_code_blocks(&page).filter(|block| block.starts_with("sh\n")) {
            let workspace = TestWorkspace::new();
            if !block.contains("new my-game") {
                workspace.add_pack("my-game");
            }
            workspace.write_file("slot1.json", workspace.read_text("saves/save.json"));
            assert_eq!(workspace.run("--pack game map export town cave.tmx").status, 0);
            for line in block.lines().filter_map(extract_arguments) {
                let run = workspace.run(&line.replace('*', "save"));
                assert_eq!(run.status, 0, "{}: `{line}`: {}{}", path.display(), run.stdout, run.stderr);
                command_count += 1;
            }
        }
    }
    assert!(command_count >= 9, "only {command_count} commands were found");
}

#[test]
fn every_link_resolves_to_a_file_and_a_heading() {
    let to_anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.replace(|character: char| !character.is_alphanumeric() && !"-_".contains(character), "")
    };
    let mut broken_links = Vec::new();
    for (path, page) in read_pages() {
        let links =
            iter_prose(&page).flat_map(|text| text.split("](").skip(1)).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.starts_with("https://")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let has_heading =
                |text: String| text.lines().any(|line| line.starts_with('#') && to_anchor(line) == heading);
            if !target.exists() || !heading.is_empty() && !fs::read_to_string(target).is_ok_and(has_heading) {
                broken_links.push(format!("{}: {link}", path.display()));
            }
        }
    }
    assert!(broken_links.is_empty(), "{broken_links:#?}");
}
