//! Writes a platformer level as binary glTF 2.0: a node with a mesh for each platform, and the rest in extras.

use glam::{DVec2, Vec3};
use levelwright_platformer::{Platform, PlatformKind, Platformer};
use levelwright_runtime::Level;
use serde_json::{Value, json};

use crate::picture::Palette;

const FLOAT: u32 = 5126;
const ARRAY_BUFFER: u32 = 34962;

pub(super) fn write(level: &Level, platformer: &Platformer) -> Vec<u8> {
    let (mut bytes, mut accessors, mut meshes, mut nodes) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for (index, platform) in platformer.platforms.iter().enumerate() {
        let corners = triangles(platform);
        let normals: Vec<Vec3> = corners
            .chunks(3)
            .flat_map(|face| [(face[1] - face[0]).cross(face[2] - face[0]).normalize_or(Vec3::Y); 3])
            .collect();
        for vectors in [corners, normals] {
            let [least, most] =
                [Vec3::min, Vec3::max].map(|pick| vectors.iter().copied().reduce(pick).unwrap_or_default().to_array());
            accessors.push(json!({
                "bufferView": 0, "byteOffset": bytes.len(), "componentType": FLOAT, "count": vectors.len(), "type": "VEC3", "min": least, "max": most,
            }));
            bytes.extend(vectors.iter().flat_map(Vec3::to_array).flat_map(f32::to_le_bytes));
        }
        let name = format!("{} {}", PlatformKind::NAMES[platform.kind as usize], platform.id);
        let attributes = json!({"POSITION": 2 * index, "NORMAL": 2 * index + 1});
        meshes.push(
            json!({"name": name, "primitives": [{"attributes": attributes, "material": platform.kind as usize}]}),
        );
        nodes.push(json!({"name": name, "mesh": index, "translation": platform.centre().to_array(), "extras": extras(platformer, index)}));
    }
    let id_of = |&index: &usize| platformer.platforms[index].id;
    let document = json!({
        "asset": {"version": "2.0", "generator": "Levelwright"},
        "scene": 0,
        "scenes": [{
            "name": level.name().unwrap_or("level"),
            "nodes": (0..nodes.len()).collect::<Vec<_>>(),
            "extras": {
                "format": levelwright_core::files::header::FORMAT, "id": level.id, "seed": level.seed, "character": platformer.character,
                "start": id_of(&platformer.start), "goal": id_of(&platformer.goal),
                "route": platformer.route.iter().map(id_of).collect::<Vec<_>>(),
            },
        }],
        "nodes": nodes,
        "meshes": meshes,
        "materials": PlatformKind::ALL.iter().map(|&kind| material(kind)).collect::<Vec<_>>(),
        "accessors": accessors,
        "bufferViews": [{"buffer": 0, "byteLength": bytes.len(), "byteStride": 12, "target": ARRAY_BUFFER}],
        "buffers": [{"byteLength": bytes.len()}],
    });
    let mut text = document.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let length = |bytes: usize| (bytes as u32).to_le_bytes();
    let header = [*b"glTF", 2_u32.to_le_bytes(), length(28 + text.len() + bytes.len()), length(text.len()), *b"JSON"];
    [header.as_flattened(), &text, &length(bytes.len()), b"BIN\0", &bytes].concat()
}

/// Returns a node's extras: the platform's fields except its outline, and the things that lie on it.
fn extras(level: &Platformer, index: usize) -> Value {
    let mut extras = json!(level.platforms[index]);
    extras.as_object_mut().map(|fields| fields.remove("outline"));
    extras["is_start"] = (index == level.start).into();
    extras["has_reward"] = level.rewards.contains(&index).into();
    extras["keys"] = (0..level.keys.len()).filter(|&key| level.keys[key] == index).collect();
    if let Some(pair) = level.teleporters.iter().find(|pair| pair.ends.contains(&index)) {
        let other = pair.ends[usize::from(pair.ends[0] == index)];
        extras["teleport"] = json!({"to": level.platforms[other].id, "key": pair.key});
    }
    extras
}

/// Triangulates a platform relative to the centre of its surface, winding anticlockwise as seen from outside.
fn triangles(platform: &Platform) -> Vec<Vec3> {
    let centre = platform.centre();
    let mut rim: Vec<DVec2> = platform.outline.iter().map(|&[x, z]| DVec2::new(x - centre.x, z - centre.z)).collect();
    let edges = |rim: &[DVec2]| rim.iter().copied().zip(rim.iter().copied().cycle().skip(1)).collect::<Vec<_>>();
    if edges(&rim).into_iter().map(|(from, to)| from.perp_dot(to)).sum::<f64>() > 0.0 {
        rim.reverse();
    }
    let [top, bottom] =
        [0.0, -platform.thickness].map(|height| move |at: DVec2| glam::dvec3(at.x, height, at.y).as_vec3());
    let caps = rim
        .windows(2)
        .skip(1)
        .flat_map(|pair| [top(rim[0]), top(pair[0]), top(pair[1]), bottom(rim[0]), bottom(pair[1]), bottom(pair[0])]);
    let sides = edges(&rim)
        .into_iter()
        .flat_map(|(from, to)| [top(from), bottom(from), bottom(to), top(from), bottom(to), top(to)]);
    caps.chain(sides).collect()
}

fn material(kind: PlatformKind) -> Value {
    let colour = if kind == PlatformKind::Static {
        Palette::DARK.slab
    } else {
        Palette::DARK.series[kind as usize % Palette::DARK.series.len()]
    };
    let [red, green, blue] = colour.channels().map(|channel| libm::powf(f32::from(channel) / 255.0, 2.2));
    json!({
        "name": PlatformKind::NAMES[kind as usize],
        "pbrMetallicRoughness": {"baseColorFactor": [red, green, blue, 1], "metallicFactor": 0, "roughnessFactor": 0.9},
    })
}
