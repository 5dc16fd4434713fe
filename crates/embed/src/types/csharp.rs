//! The types as C# classes for Json.NET.

use serde_json::Value;

use super::{Definition, Field, Module, Type};

const HEADER: &str = "// This file is generated from the JSON Schemas.

using System.Collections.Generic;
using System.Runtime.Serialization;
using Newtonsoft.Json;
using Newtonsoft.Json.Converters;
using Newtonsoft.Json.Linq;";

pub(super) fn write(modules: &[Module]) -> String {
    let mut lines = vec![HEADER.to_owned()];
    for module in modules {
        lines.push(format!("\nnamespace Levelwright.{}\n{{", module.name));
        for (name, help, definition) in module.definitions() {
            lines.extend(comment("    ", &help));
            match definition {
                Definition::Enumeration(options) => {
                    lines.push(format!(
                        "    [JsonConverter(typeof(StringEnumConverter))]\n    public enum {name}\n    {{"
                    ));
                    lines.extend(
                        options
                            .iter()
                            .map(|option| format!("        [EnumMember(Value = \"{option}\")] {},", pascal(option))),
                    );
                }
                Definition::Record(fields) => {
                    lines.push(format!("    public sealed class {name}\n    {{"));
                    for field in fields {
                        lines.extend(comment("        ", &field.help));
                        lines.push(declaration(module, name, &field));
                    }
                }
            }
            lines.push("    }".to_owned());
        }
        lines.push("}".to_owned());
    }
    lines.join("\n") + "\n"
}

fn declaration(module: &Module, class: &str, Field { key, of, default, .. }: &Field) -> String {
    // These can be past the largest `int`.
    let type_name = if ["id", "seed", "earned", "money"].contains(key) && matches!(of, Type::Integer) {
        "long".to_owned()
    } else {
        name_of(module, of)
    };
    let value = match (of, default) {
        (Type::Named(name), Some(Value::String(option))) => format!(" = {name}.{}", pascal(option)),
        (_, Some(value @ (Value::Bool(_) | Value::Number(_) | Value::String(_)))) => format!(" = {value}"),
        (Type::Text, _) => " = \"\"".to_owned(),
        (Type::Named(name), _) if module.is_enumeration(name) => String::new(),
        (Type::Named(_) | Type::List(_) | Type::Map(_), _) => format!(" = new {type_name}()"),
        _ => String::new(),
    };
    // A member may not have the name of its class.
    let name = Some(pascal(key)).filter(|name| name != class).unwrap_or_else(|| format!("{class}Value"));
    format!("        [JsonProperty(\"{key}\")] public {type_name} {name}{value};")
}

fn comment(indent: &str, text: &str) -> Option<String> {
    (!text.is_empty())
        .then(|| format!("{indent}/// <summary>{}</summary>", text.replace('&', "&amp;").replace('<', "&lt;")))
}

fn pascal(key: &str) -> String {
    key.split(['_', '-', ' ']).map(|word| word[..1].to_uppercase() + &word[1..]).collect()
}

fn name_of(module: &Module, of: &Type) -> String {
    match of {
        Type::Boolean => "bool".to_owned(),
        Type::Integer => "int".to_owned(),
        Type::Number => "double".to_owned(),
        Type::Text => "string".to_owned(),
        Type::Any => "JToken".to_owned(),
        Type::List(item) => format!("List<{}>", name_of(module, item)),
        Type::Map(value) => format!("Dictionary<string, {}>", name_of(module, value)),
        Type::Optional(inner) => match **inner {
            Type::Boolean | Type::Integer | Type::Number => name_of(module, inner) + "?",
            Type::Named(name) if module.is_enumeration(name) => format!("{name}?"),
            _ => name_of(module, inner),
        },
        Type::Named(name) => (*name).to_owned(),
    }
}
