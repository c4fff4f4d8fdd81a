//! Embeds the icon in the Windows executable.

fn main() {
    println!("cargo::rerun-if-changed=icon/icon.ico");
    if std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|target_os| target_os == "windows")
        && let Err(error) = winresource::WindowsResource::new().set_icon("icon/icon.ico").compile()
    {
        println!("cargo::warning=the executable will have no icon: {error}");
    }
}
