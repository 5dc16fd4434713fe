//! Writes the types of each kind's content for C# and TypeScript, from the JSON Schemas.

mod csharp;
mod typescript;

use levelwright_core::generated::assert_committed;
use levelwright_runtime::{Level, Recipe};
use serde_json::Value;

/// The types that a level file has around its content, which the packages write out themselves.
const OF_THE_FILE: [&str; 3] = ["Kind", "LevelId", "Value"];

/// The types of one kind's content. Kinds have types of the same name, so each gets a namespace.
struct Module {
    name: &'static str,
    schema: Value,
}

enum Type<'a> {
    Boolean,
    Integer,
    Number,
    Text,
    Any,
    List(Box<Self>),
    Map(Box<Self>),
    Optional(Box<Self>),
    /// A record or an enumeration of the module.
    Named(&'a str),
}

enum Definition<'a> {
    Record(Vec<Field<'a>>),
    Enumeration(Vec<&'a str>),
}

struct Field<'a> {
    key: &'a str,
    of: Type<'a>,
    is_required: bool,
    /// The value that a level means if it leaves the field out. With none, that is zero or empty.
    default: Option<&'a Value>,
    help: String,
}

fn schema_of(kind: &str) -> Value {
    let path = format!("schemas/level-{kind}.json");
    serde_json::from_str(levelwright_schemas::SCHEMAS.iter().find(|(known, _)| *known == path).unwrap().1).unwrap()
}

fn help(schema: &Value) -> String {
    Vec::from_iter(schema["description"].as_str().unwrap_or_default().split_whitespace()).join(" ")
}

/// Returns the one type that a schema wraps, to describe it or to allow `null` beside it.
fn wrapped(schema: &Value) -> Option<&Value> {
    match &schema["allOf"].as_array().or(schema["anyOf"].as_array())?[..] {
        [only] => Some(only),
        [inner, null] if null["type"] == "null" => Some(inner),
        _ => None,
    }
}

impl Module {
    fn definitions(&self) -> impl Iterator<Item = (&str, String, Definition<'_>)> {
        let all = self.schema["definitions"].as_object().unwrap().iter();
        all.filter(|(name, _)| !OF_THE_FILE.contains(&name.as_str()))
            .filter_map(|(name, schema)| Some((name.as_str(), help(schema), self.definition(schema)?)))
    }

    fn definition<'a>(&'a self, schema: &'a Value) -> Option<Definition<'a>> {
        let field = |(key, field): (&'a String, &'a Value)| Field {
            key,
            of: self.type_of(field),
            is_required: schema["required"]
                .as_array()
                .is_some_and(|required| required.iter().any(|known| known == key)),
            default: field.get("default"),
            help: help(field),
        };
        let record =
            schema["properties"].as_object().map(|fields| Definition::Record(fields.iter().map(field).collect()));
        record.or_else(|| {
            Some(Definition::Enumeration(schema["enum"].as_array()?.iter().filter_map(Value::as_str).collect()))
        })
    }

    fn type_of<'a>(&'a self, schema: &'a Value) -> Type<'a> {
        if let Some(name) = schema["$ref"].as_str().and_then(|path| path.rsplit('/').next()) {
            let target = &self.schema["definitions"][name];
            let is_named = target.get("properties").or(target.get("enum")).is_some();
            return if is_named { Type::Named(name) } else { self.type_of(target) };
        } else if let Some(inner) = wrapped(schema).map(|inner| self.type_of(inner)) {
            return if schema.get("anyOf").is_some() { Type::Optional(inner.into()) } else { inner };
        }
        let plain = match schema["type"].as_str().or(schema["type"][0].as_str()) {
            Some("boolean") => Type::Boolean,
            Some("integer") => Type::Integer,
            Some("number") => Type::Number,
            Some("string") => Type::Text,
            Some("array") => Type::List(self.type_of(&schema["items"]).into()),
            Some("object") => Type::Map(self.type_of(&schema["additionalProperties"]).into()),
            _ => Type::Any,
        };
        if schema["type"][1] == "null" { Type::Optional(plain.into()) } else { plain }
    }

    /// Writes out every field that a value leaves out, as the generated classes read it.
    fn fill(&self, value: &mut Value, of: &Type) {
        match (of, value) {
            (Type::Optional(inner), value) => self.fill(value, inner),
            (Type::List(inner), Value::Array(items)) => items.iter_mut().for_each(|item| self.fill(item, inner)),
            (Type::Named(name), Value::Object(given)) => {
                let Some(Definition::Record(fields)) = self.definition(&self.schema["definitions"][name]) else {
                    return;
                };
                for Field { key, of, default, .. } in fields {
                    let default = || default.cloned().unwrap_or_else(|| self.zero(&of));
                    self.fill(given.entry(key).or_insert_with(default), &of);
                }
            }
            _ => {}
        }
    }

    fn zero(&self, of: &Type) -> Value {
        match of {
            Type::Boolean => false.into(),
            Type::Integer | Type::Number => 0.into(),
            Type::Text => "".into(),
            Type::List(_) => Value::Array(Vec::new()),
            Type::Any | Type::Optional(_) => Value::Null,
            Type::Named(name) if self.is_enumeration(name) => self.schema["definitions"][name]["enum"][0].clone(),
            Type::Map(_) | Type::Named(_) => Value::Object(Default::default()),
        }
    }

    fn is_enumeration(&self, name: &str) -> bool {
        self.schema["definitions"][name].get("enum").is_some()
    }
}

#[test]
fn the_generated_types_are_those_of_the_schemas() {
    let names = [
        ["Dungeons", "dungeon"],
        ["Guns", "gun"],
        ["Platformers", "platformer"],
        ["Waves", "waves"],
        ["Npcs", "npc"],
        ["Externals", "external"],
    ];
    let modules = names.map(|[name, kind]| Module { name, schema: schema_of(kind) });
    assert_committed("engines/unity/Runtime/Content.cs", &csharp::write(&modules));
    assert_committed("engines/web/content.d.ts", &typescript::write(&modules));
}

#[test]
fn a_field_that_a_level_leaves_out_has_the_value_that_the_types_give_it() {
    for recipe in Recipe::preset_names().map(|name| Recipe::preset(name).unwrap()) {
        let (level, module) =
            (recipe.generate(1).unwrap(), Module { name: "", schema: schema_of(recipe.kind().name()) });
        let mut file: Value = serde_json::from_str(&level.to_json()).unwrap();
        module.fill(&mut file["content"], &module.type_of(&module.schema["properties"]["content"]));
        let read = Level::from_json(file.to_string()).unwrap();
        assert!(read.content == level.content, "{}", recipe.about);
    }
}
