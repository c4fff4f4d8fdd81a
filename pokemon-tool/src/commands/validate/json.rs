//! The machine-readable report, as JSON.

use pokemon_lib::content::Diagnostic;
use serde_json::{Value, json};

use super::result::ValidationResult;

pub fn create_report(results: &[ValidationResult]) -> Value {
    json!({ "packs": results.iter().map(create_pack_report).collect::<Value>() })
}

fn create_pack_report(result: &ValidationResult) -> Value {
    let to_json = |(file, Diagnostic { code, line, column, message, help, suggestion, .. }): (String, &Diagnostic)| {
        let severity = code.severity();
        json!({ "code": code, "severity": severity, "file": file, "line": line, "column": column, "message": message, "help": help, "suggestion": suggestion })
    };
    json!({
        "path": result.directory.to_string_lossy(),
        "counts": result.report.counts.iter().map(|(kind, &count)| (kind.directory(), count)).collect::<Value>(),
        "proof": result.report.proof.name(),
        "route": result.describe_route(),
        "soft_lock_name": result.get_soft_lock_name(),
        "diagnostics": result.iter_diagnostics().map(to_json).collect::<Value>(),
    })
}
