//! A pack as one file, for the browser to fetch: each path and then its bytes, with a length before each.

/// Encodes `files`, which are pairs of a path and its contents. Each length is a little-endian `u32`.
pub fn encode<'a>(files: impl IntoIterator<Item = (&'a str, &'a [u8])>) -> Vec<u8> {
    let parts = files.into_iter().flat_map(|(path, bytes)| [path.as_bytes(), bytes]);
    parts.flat_map(|part| (part.len() as u32).to_le_bytes().into_iter().chain(part.iter().copied())).collect()
}

/// Returns each file's path and contents, or `None` if `bundle` is truncated or a path is not UTF-8.
pub fn decode(mut bundle: &[u8]) -> Option<Vec<(&str, &[u8])>> {
    let mut files = Vec::new();
    while !bundle.is_empty() {
        files.push((str::from_utf8(read_length_prefixed(&mut bundle)?).ok()?, read_length_prefixed(&mut bundle)?));
    }
    Some(files)
}

fn read_length_prefixed<'a>(bundle: &mut &'a [u8]) -> Option<&'a [u8]> {
    let length = u32::from_le_bytes(*bundle.split_off(..4)?.first_chunk()?);
    bundle.split_off(..length as usize)
}
