//! Rewrites Tiled's XML into the shape of its JSON.

use levelwright_core::Error;
use resvg::usvg::roxmltree::{Document, Node, ParsingOptions};
use serde_json::{Map, Value, json};

const DEEPEST: usize = 40;
/// The attributes that stay text, though they may look like numbers.
const TEXTS: [&str; 8] = ["name", "type", "class", "source", "template", "version", "compression", "objectalignment"];

fn document(text: &str) -> Result<Document<'_>, Error> {
    Document::parse_with_options(text, ParsingOptions { allow_dtd: true, ..Default::default() })
        .map_err(|error| Error::invalid(format!("this is not XML: {error}")))
}

pub(super) fn to_json(text: &str) -> Result<Value, Error> {
    let document = document(text)?;
    if document.descendants().any(|node| node.ancestors().nth(DEEPEST).is_some()) {
        return Err(Error::invalid(format!("its elements are nested past the limit of {DEEPEST}")));
    }
    Ok(element(document.root_element()))
}

fn element(node: Node) -> Value {
    let mut fields: Map<String, Value> =
        node.attributes().map(|one| (one.name().to_owned(), attribute(one.name(), one.value()))).collect();
    for child in node.children().filter(Node::is_element) {
        let mut push = |list: &str, item: Value| {
            if let Value::Array(items) = fields.entry(list).or_insert_with(|| json!([])) {
                items.push(item);
            }
        };
        let is_in_template = node.has_tag_name("template");
        match child.tag_name().name() {
            only @ ("tileset" | "object") if is_in_template => drop(fields.insert(only.to_owned(), element(child))),
            kind @ ("layer" | "objectgroup" | "imagelayer" | "group") => {
                let mut layer = element(child);
                layer["type"] = json!(if kind == "layer" { "tilelayer" } else { kind });
                push("layers", layer);
            }
            item @ ("tileset" | "object" | "tile" | "wangtile") => push(&format!("{item}s"), element(child)),
            "wangsets" => child.children().filter(Node::is_element).for_each(|set| push("wangsets", element(set))),
            "wangcolor" => push("colors", element(child)),
            "properties" => drop(fields.insert("properties".to_owned(), properties(child))),
            "tileoffset" => drop(fields.insert("tileoffset".to_owned(), element(child))),
            "ellipse" => drop(fields.insert("ellipse".to_owned(), json!(true))),
            line @ ("polygon" | "polyline") => {
                let pairs = child
                    .attribute("points")
                    .unwrap_or_default()
                    .split_whitespace()
                    .filter_map(|pair| pair.split_once(','));
                fields.insert(
                    line.to_owned(),
                    pairs.map(|(x, y)| json!({"x": attribute("x", x), "y": attribute("y", y)})).collect(),
                );
            }
            "image" => {
                for (from, to) in [("source", "image"), ("width", "imagewidth"), ("height", "imageheight")] {
                    fields.extend(child.attribute(from).map(|value| (to.to_owned(), attribute(from, value))));
                }
                fields.insert("transparentcolor".to_owned(), json!(child.attribute("trans")));
            }
            "data" => {
                let chunk = |chunk: Node| {
                    let [x, y, width, height] = ["x", "y", "width", "height"]
                        .map(|key| attribute(key, chunk.attribute(key).unwrap_or_default()));
                    json!({"x": x, "y": y, "width": width, "height": height, "data": cells(chunk, child.attribute("encoding"))})
                };
                let chunks = Vec::from_iter(child.children().filter(|node| node.has_tag_name("chunk")).map(chunk));
                fields.insert("compression".to_owned(), json!(child.attribute("compression").unwrap_or_default()));
                match chunks.is_empty() {
                    true => fields.insert("data".to_owned(), cells(child, child.attribute("encoding"))),
                    false => fields.insert("chunks".to_owned(), chunks.into()),
                };
            }
            _ => {}
        }
    }
    fields.into()
}

fn attribute(name: &str, text: &str) -> Value {
    match name {
        _ if TEXTS.contains(&name) => text.into(),
        "infinite" => (text == "1").into(),
        "wangid" => text.split(',').filter_map(|colour| colour.trim().parse::<u8>().ok()).collect(),
        _ => text
            .trim()
            .parse::<i64>()
            .map(Value::from)
            .or(text.trim().parse::<f64>().map(Value::from))
            .unwrap_or_else(|_| text.into()),
    }
}

fn cells(data: Node, encoding: Option<&str>) -> Value {
    let text = data.text().unwrap_or_default().trim();
    match encoding {
        Some("csv") => text.split(',').filter(|id| !id.trim().is_empty()).map(|id| attribute("gid", id)).collect(),
        Some(_) => text.into(),
        None => data
            .children()
            .filter(Node::is_element)
            .map(|tile| attribute("gid", tile.attribute("gid").unwrap_or("0")))
            .collect(),
    }
}

fn properties(list: Node) -> Value {
    let entry = |property: Node| {
        let members = property.children().find(|child| child.has_tag_name("properties")).map(properties);
        let text = || property.attribute("value").or(property.text()).unwrap_or_default().into();
        (property.attribute("name").unwrap_or_default().to_owned(), members.unwrap_or_else(text))
    };
    list.children().filter(Node::is_element).map(entry).collect::<Map<_, _>>().into()
}

/// Returns what a tile set says of its tiles, such as their Wang colours and collision shapes, as it is written.
pub(crate) fn tile_set_details(text: &str) -> String {
    let Ok(document) = document(text) else { return String::new() };
    let is_detail =
        |node: &Node| ["tile", "wangsets", "properties", "transformations"].contains(&node.tag_name().name());
    document.root_element().children().filter(is_detail).map(|node| format!("  {}\n", &text[node.range()])).collect()
}

/// Escapes text for an XML attribute. Control characters that XML cannot hold in any form are replaced.
pub(crate) fn escaped(text: &str) -> String {
    let letter = |letter| match letter {
        '&' | '<' | '>' | '"' | '\n' | '\r' | '\t' => format!("&#{};", u32::from(letter)),
        '\0'..' ' | '\u{fffe}' | '\u{ffff}' => char::REPLACEMENT_CHARACTER.to_string(),
        _ => letter.to_string(),
    };
    text.chars().map(letter).collect()
}
