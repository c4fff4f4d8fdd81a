// Downloads a file, and reads one that the player chooses.

/** The limit for a text file, as in the desktop app. */
const MAX_FILE_MIB = 64;

export function downloadFile(name, text) {
  const href = `data:application/json;charset=utf-8,${encodeURIComponent(text)}`;
  Object.assign(document.createElement("a"), { href, download: name }).click();
}

/** Resolves to the chosen file's `name` and `contents`, or to null if the player cancels. */
export async function pickFile() {
  const input = document.querySelector("#import");
  // Choosing the same file again must count as a change.
  input.value = "";
  await new Promise((resolve) => {
    input.onchange = resolve;
    input.oncancel = resolve;
    input.click();
  });
  const [file] = input.files;
  if (!file) return null;
  if (file.size > MAX_FILE_MIB << 20) throw new Error(`${file.name}: the file is past the limit of ${MAX_FILE_MIB} MiB`);
  return { name: file.name, contents: new Uint8Array(await file.arrayBuffer()) };
}
