//! File names that Linux and macOS accept but Windows does not.

const DEVICE_NAMES: [&str; 6] = ["con", "prn", "aux", "nul", "conin$", "conout$"];
const FORBIDDEN_CHARACTERS: &str = "<>:\"\\|?*";

/// Why Windows cannot create `path`, a relative path with forward slashes. `None` if it can.
pub fn find_windows_conflict(path: &str) -> Option<String> {
    path.split('/').find_map(|name| {
        // A device name is reserved with any extension.
        let stem = name.split('.').next().unwrap_or_default().trim_end_matches(' ');
        if is_device_name(&stem.to_lowercase()) {
            Some(format!("`{stem}` is a reserved device name on Windows"))
        } else if let Some(character) = name.chars().find(|&it| it < ' ' || FORBIDDEN_CHARACTERS.contains(it)) {
            Some(format!("Windows does not allow the character {character:?} in a file name"))
        } else if name.ends_with(['.', ' ']) {
            Some(format!("`{name}` ends in a dot or a space, which Windows does not allow"))
        } else {
            None
        }
    })
}

/// Whether `stem`, in lower case, is reserved for a device.
pub fn is_device_name(stem: &str) -> bool {
    let port_number = stem.strip_prefix("com").or_else(|| stem.strip_prefix("lpt"));
    let port_number = port_number.and_then(|number| number.parse::<char>().ok());
    DEVICE_NAMES.contains(&stem) || matches!(port_number, Some('0'..='9' | '¹' | '²' | '³'))
}
