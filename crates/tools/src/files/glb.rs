//! Writes a platformer level as binary glTF 2.0: a root node, a body for each platform, markers, and animations.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3, Vec3};
use levelwright_core::files::header::FORMAT;
use levelwright_platformer::{Platform, PlatformKind, Platformer};
use levelwright_runtime::Level;
use serde_json::{Value, json};

use crate::picture::Palette;

const FLOAT: u32 = 5126;
const ARRAY_BUFFER: u32 = 34962;
const AXES: &str = "metres, right-handed, +Y up";
/// The glTF extensions for physics, from which Godot makes bodies and collision shapes.
const BODY: &str = "OMI_physics_body";
const SHAPE: &str = "OMI_physics_shape";

/// The lists of a glTF document, whose entries refer to each other by index.
#[derive(Default)]
struct Document {
    bytes: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
    meshes: Vec<Value>,
    nodes: Vec<Value>,
    animations: Vec<Value>,
}

pub(super) fn write(level: &Level, platformer: &Platformer) -> Vec<u8> {
    let count = platformer.platforms.len();
    // The platforms come first, so that a node has the index of its platform.
    let mut document = Document { nodes: vec![Value::Null; count], ..Document::default() };
    (0..count).for_each(|index| document.add_platform(platformer, index));

    let id_of = |&index: &usize| platformer.platforms[index].id;
    let name = level.name().unwrap_or("level");
    let extras = json!({
        "format": FORMAT, "id": level.id, "seed": level.seed, "axes": AXES, "character": platformer.character,
        "start": id_of(&platformer.start), "goal": id_of(&platformer.goal),
        "route": platformer.route.iter().map(id_of).collect::<Vec<_>>(),
    });
    let root = push(&mut document.nodes, json!({"name": name, "children": Vec::from_iter(0..count), "extras": extras}));
    let shapes = Vec::from_iter((0..count).map(|mesh| json!({"type": "convex", "convex": {"mesh": mesh}})));
    let Document { bytes, views, accessors, meshes, nodes, animations } = document;
    let mut json = json!({
        "asset": {"version": "2.0", "generator": "Levelwright"},
        "extensionsUsed": [BODY, SHAPE],
        "extensions": {SHAPE: {"shapes": shapes}},
        "scene": 0,
        "scenes": [{"name": name, "nodes": [root], "extras": extras}],
        "nodes": nodes,
        "meshes": meshes,
        "materials": PlatformKind::ALL.iter().map(|&kind| material(kind)).collect::<Vec<_>>(),
        "accessors": accessors,
        "bufferViews": views,
        "buffers": [{"byteLength": bytes.len()}],
    });
    // The format allows no empty list.
    if !animations.is_empty() {
        json["animations"] = animations.into();
    }
    let mut text = json.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let length = |bytes: usize| (bytes as u32).to_le_bytes();
    let header = [*b"glTF", 2_u32.to_le_bytes(), length(28 + text.len() + bytes.len()), length(text.len()), *b"JSON"];
    [header.as_flattened(), &text, &length(bytes.len()), b"BIN\0", &bytes].concat()
}

fn push(list: &mut Vec<Value>, entry: Value) -> usize {
    list.push(entry);
    list.len() - 1
}

impl Document {
    fn add_platform(&mut self, level: &Platformer, index: usize) {
        let platform = &level.platforms[index];
        let name = format!("{} {}", PlatformKind::NAMES[platform.kind as usize], platform.id);
        let mesh = self.add_mesh(&name, platform);
        let parts = [
            json!({"name": format!("{name} mesh"), "mesh": mesh}),
            json!({"name": format!("{name} collider"), "extensions": {BODY: {"collider": {"shape": mesh}}}}),
        ];
        let children =
            Vec::from_iter(parts.into_iter().chain(markers(level, index)).map(|node| push(&mut self.nodes, node)));
        let motion = if self.add_animation(&name, platform, index) { "kinematic" } else { "static" };
        self.nodes[index] = json!({
            "name": name, "children": children, "translation": platform.centre().to_array(), "rotation": rotation(facing(platform)),
            "extensions": {BODY: {"motion": {"type": motion}}}, "extras": extras(level, index),
        });
    }

    fn add_mesh(&mut self, name: &str, platform: &Platform) -> usize {
        let corners = triangles(platform);
        let normal = |face: &[Vec3]| [(face[1] - face[0]).cross(face[2] - face[0]).normalize_or(Vec3::Y); 3];
        let normals = corners.chunks(3).flat_map(normal).collect();
        let [positions, normals] = [corners, normals].map(|vectors: Vec<Vec3>| {
            let accessor = self.add_accessor(&Vec::from_iter(vectors.iter().map(Vec3::to_array)));
            self.views[accessor]["target"] = ARRAY_BUFFER.into();
            accessor
        });
        let primitive =
            json!({"attributes": {"POSITION": positions, "NORMAL": normals}, "material": platform.kind as usize});
        push(&mut self.meshes, json!({"name": name, "primitives": [primitive]}))
    }

    /// Adds one period of a platform's motion, and returns whether it has any.
    fn add_animation(&mut self, name: &str, platform: &Platform, node: usize) -> bool {
        let (path, times, output) = match (platform.kind, platform.period) {
            (PlatformKind::Moving, Some(period)) => {
                let (pause, half) = (platform.pause.unwrap_or(0.0), period / 2.0);
                let mut times = vec![0.0, pause, half, half + pause, period];
                times.dedup_by_key(|time| *time as f32);
                let at = |&time: &f64| (platform.centre() + DVec3::from(platform.offset_at(time))).as_vec3().to_array();
                let output = self.add_accessor(&Vec::from_iter(times.iter().map(at)));
                ("translation", times, output)
            }
            // A rotation is interpolated the short way round, so a turn needs more than two steps.
            (PlatformKind::Rotating, Some(period)) => {
                let shares = [0.0, 0.25, 0.5, 0.75, 1.0];
                let output = self.add_accessor(&shares.map(|share| rotation(facing(platform) + TAU * share)));
                ("rotation", shares.map(|share| share * period).to_vec(), output)
            }
            _ => return false,
        };
        let input = self.add_accessor(&Vec::from_iter(times.into_iter().map(|time| [time as f32])));
        self.animations.push(json!({
            // Godot repeats an animation whose name ends like this.
            "name": format!("{name}-loop"),
            "samplers": [{"input": input, "output": output}],
            "channels": [{"sampler": 0, "target": {"node": node, "path": path}}],
        }));
        true
    }

    /// Adds an accessor and its buffer view, which have the same index.
    fn add_accessor<const N: usize>(&mut self, vectors: &[[f32; N]]) -> usize {
        let bound = |pick: fn(f32, f32) -> f32| {
            Vec::from_iter((0..N).map(|axis| vectors.iter().map(|vector| vector[axis]).reduce(pick)))
        };
        let view = push(
            &mut self.views,
            json!({"buffer": 0, "byteOffset": self.bytes.len(), "byteLength": size_of_val(vectors)}),
        );
        self.bytes.extend(vectors.as_flattened().iter().flat_map(|number| number.to_le_bytes()));
        let shape = if N == 1 { "SCALAR".to_owned() } else { format!("VEC{N}") };
        let accessor = json!({
            "bufferView": view, "componentType": FLOAT, "count": vectors.len(), "type": shape, "min": bound(f32::min), "max": bound(f32::max),
        });
        push(&mut self.accessors, accessor)
    }
}

/// Returns the angle of a platform's kit piece, in radians from +x towards +z.
fn facing(platform: &Platform) -> f64 {
    platform.footprint.as_ref().map_or(0.0, |footprint| footprint.facing.to_radians())
}

/// Returns the quaternion of a turn from +x towards +z, which is clockwise about +y.
fn rotation(radians: f64) -> [f32; 4] {
    let (sine, cosine) = libm::sincos(radians / 2.0);
    [0.0, 0.0 - sine as f32, 0.0, cosine as f32]
}

/// Returns an empty node for each thing that lies on a platform.
fn markers(level: &Platformer, platform: usize) -> Vec<Value> {
    let ends = [("start", level.start), ("goal", level.goal)].into_iter().filter(|&(_, on)| on == platform);
    let mut markers = Vec::from_iter(ends.map(|(marker, _)| json!({"name": marker, "extras": {"marker": marker}})));
    for (marker, platforms) in [("key", &level.keys), ("reward", &level.rewards)] {
        let here = (0..platforms.len()).filter(|&index| platforms[index] == platform);
        markers.extend(
            here.map(
                |index| json!({"name": format!("{marker} {index}"), "extras": {"marker": marker, "index": index}}),
            ),
        );
    }
    markers
}

/// Returns a node's extras: the platform's fields except its outline, and the things that lie on it.
fn extras(level: &Platformer, index: usize) -> Value {
    let mut extras = json!(level.platforms[index]);
    extras.as_object_mut().map(|fields| fields.remove("outline"));
    extras["collider"] = "convex".into();
    extras["is_start"] = (index == level.start).into();
    extras["has_reward"] = level.rewards.contains(&index).into();
    extras["keys"] = (0..level.keys.len()).filter(|&key| level.keys[key] == index).collect();
    if let Some(pair) = level.teleporters.iter().find(|pair| pair.ends.contains(&index)) {
        let other = pair.ends[usize::from(pair.ends[0] == index)];
        extras["teleport"] = json!({"to": level.platforms[other].id, "key": pair.key});
    }
    extras
}

/// Triangulates a platform in the space of its node, winding anticlockwise as seen from outside.
fn triangles(platform: &Platform) -> Vec<Vec3> {
    let centre = platform.centre();
    let (sine, cosine) = libm::sincos(facing(platform));
    let unturned = |at: DVec2| DVec2::new(at.x * cosine + at.y * sine, at.y * cosine - at.x * sine);
    let mut rim: Vec<DVec2> = platform.corners().map(|at| unturned(at - DVec2::new(centre.x, centre.z))).collect();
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
