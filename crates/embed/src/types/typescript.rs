//! The types as a TypeScript declaration file.

use super::{Definition, Field, Module, Type};

pub(super) fn write(modules: &[Module]) -> String {
    let mut lines = vec!["// This file is generated from the JSON Schemas. A field that is left out is zero or empty, unless it has a default.".to_owned()];
    for module in modules {
        lines.push(format!("\nexport namespace {} {{", module.name));
        for (name, help, definition) in module.definitions() {
            lines.extend(comment("  ", &help));
            match definition {
                Definition::Enumeration(options) => {
                    lines.push(format!("  type {name} = \"{}\";", options.join("\" | \"")))
                }
                Definition::Record(fields) => {
                    lines.push(format!("  interface {name} {{"));
                    for Field { key, of, is_required, default, help } in fields {
                        let default = default.filter(|_| !is_required).map(|value| format!(" @default {value}"));
                        lines.extend(comment("    ", &(help + &default.unwrap_or_default())));
                        lines.push(format!("    {key}{}: {};", if is_required { "" } else { "?" }, name_of(&of)));
                    }
                    lines.push("  }".to_owned());
                }
            }
        }
        lines.push("}".to_owned());
    }
    lines.join("\n") + "\n"
}

fn comment(indent: &str, text: &str) -> Option<String> {
    (!text.is_empty()).then(|| format!("{indent}/** {} */", text.trim()))
}

fn name_of(of: &Type) -> String {
    match of {
        Type::Boolean => "boolean".to_owned(),
        Type::Integer | Type::Number => "number".to_owned(),
        Type::Text => "string".to_owned(),
        Type::Any => "unknown".to_owned(),
        Type::List(item) => format!("Array<{}>", name_of(item)),
        Type::Map(value) => format!("Record<string, {}>", name_of(value)),
        Type::Optional(inner) => format!("{} | null", name_of(inner)),
        Type::Named(name) => (*name).to_owned(),
    }
}
