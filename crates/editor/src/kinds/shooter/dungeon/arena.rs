//! Painting one moment of the arena.

use egui::{Align2, Color32, Mesh, Rect, Stroke, StrokeKind, TextureId, Ui, Vec2, vec2};
use levelwright_core::{Icon, VectorMath};
use levelwright_shooter::BODY_RADIUS;
use levelwright_shooter::arena::{
    ARMS_LENGTH, Arena, Body, EnemyAction, Foe, GateState, Ground, LootKind, Side, Upgrade, centre_of,
};
use levelwright_shooter::dungeon::{Dungeon, Goal, Movement, Object, ObjectKind, Position, Tiles};
use levelwright_tools::picture::dungeon::{Mark, gate_mark, key_colour, look, marks};
use levelwright_tools::picture::gun::bullet_colour;
use levelwright_tools::picture::{Palette, Rgb};

use super::board::Board;
use crate::ui::symbols::WHOLE_TEXTURE;
use crate::ui::{Symbol, art, theme};

const FLASH_SECONDS: f32 = 0.12;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Audience {
    /// A player sees only what a bot would see.
    Player,
    Spectator,
}

/// The tiles that a player is shown, on which a secret door is wall until it is found, and what it hides is not there.
pub(super) struct Shown<'a> {
    pub tiles: &'a Tiles,
    pub texture: TextureId,
}

pub(super) fn paint(board: &Board, dungeon: &Dungeon, arena: &Arena, shown: &Shown, audience: Audience, blend: f32) {
    let map = &arena.scenery.map;
    board.paint_tiles(shown.tiles, &dungeon.rooms, shown.texture, |at| map.ground(map.cell_of(at)) != Ground::Open);
    paint_shade(board, shown.tiles, arena);
    paint_gates(board, arena, audience);
    for door in arena.sealed_doors() {
        let rect = board.tile(map.position(door));
        board.painter.rect(
            rect.shrink(1.0),
            2,
            board.colours.error.gamma_multiply(0.7),
            Stroke::new(1.5, board.colours.error),
            StrokeKind::Inside,
        );
    }
    paint_scenery(board, dungeon, shown.tiles, arena, audience);

    let (palette, scale) = (board.colours.content, board.to_screen.scaling);
    let is_shown = |at| {
        board.painter.clip_rect().expand(scale).contains(board.point(at))
            && (audience == Audience::Spectator || arena.sight().sees(at))
    };
    if audience == Audience::Spectator {
        paint_bests(board, arena);
    }
    arena.foes.iter().filter(|foe| is_shown(foe.body.at)).for_each(|foe| paint_foe(board, arena, foe, blend));
    for bullet in arena.bullets.flying.iter().filter(|bullet| is_shown(bullet.at)) {
        let (at, colour) =
            (board.point(bullet.was_at.mix(bullet.at, blend)), theme::colour(bullet_colour(bullet.rgb, palette)));
        // A ring tells the enemies' bullets from the player's, whatever their colours.
        let ring =
            if bullet.side == Side::Enemies { Stroke::new(1.5, theme::colour(palette.enemy)) } else { Stroke::NONE };
        board.painter.circle(at, ((0.03 + bullet.radius) * scale).max(1.6), colour, ring);
    }
    paint_player(board, arena, blend);
}

fn paint_foe(board: &Board, arena: &Arena, foe: &Foe, blend: f32) {
    let (mark, scale) = (Mark::of_enemy(&foe.enemy, board.colours.content), board.to_screen.scaling);
    let (centre, own) = (board.point(foe.body.was_at.mix(foe.body.at, blend)), theme::colour(mark.colour));
    let is_striking = foe.last_blow.is_some_and(|tick| arena.seconds_since(tick) < FLASH_SECONDS);
    let reach = foe.enemy.strike_range().map(|range| range as f32 * scale);
    match (foe.wind_up, reach) {
        (Some(wind_up), Some(reach)) if wind_up.is_blow => {
            board.painter.circle_stroke(centre, reach, Stroke::new(1.5, own));
            board.painter.circle_filled(centre, reach * wind_up.progress(arena.tick), own.gamma_multiply(0.25));
        }
        (Some(wind_up), _) => {
            let sight = Stroke::new(1.0, own.gamma_multiply(0.2 + 0.6 * wind_up.progress(arena.tick)));
            board.painter.line_segment([centre, board.point(arena.player.body.at)], sight);
        }
        (None, Some(reach)) if is_striking => _ = board.painter.circle_filled(centre, reach, own.gamma_multiply(0.5)),
        (None, None) if is_striking => {
            board
                .painter
                .line_segment([centre, board.point(arena.player.body.at)], Stroke::new((0.2 * scale).max(1.5), own));
        }
        (None, _) => {}
    }
    let rect = Rect::from_center_size(centre, Vec2::splat((scale * mark.scale).max(6.0)));
    if foe.is_in_second_phase {
        board.painter.circle_filled(centre, 0.65 * rect.width(), board.colours.error.gamma_multiply(0.3));
    }
    let colour = if is_flashing(arena, &foe.body) { board.colours.text } else { own };
    let tint = if is_flashing(arena, &foe.body) { board.colours.error } else { Color32::WHITE };
    if !art::paint_sprite(&board.painter, mark.name, rect, tint) {
        Symbol::Content(mark.icon).paint(&board.painter, rect, colour);
    }
    if foe.is_quarry {
        board.painter.circle_stroke(centre, 0.65 * rect.width(), Stroke::new(1.5, board.colours.marker));
    }
    if foe.body.health_share() < 1.0 {
        let bar = Rect::from_min_size(rect.left_top() - vec2(0.0, 4.0), vec2(rect.width(), 2.5));
        board.painter.rect_filled(bar, 0, board.colours.sunken);
        board.painter.rect_filled(bar.with_max_x(bar.left() + bar.width() * foe.body.health_share()), 0, colour);
    }
}

/// Paints a swarm's memory: a line from each enemy to its personal best, and a ring on the global best.
fn paint_bests(board: &Board, arena: &Arena) {
    let (own, shared) = (theme::colour(board.colours.content.enemy).gamma_multiply(0.7), board.colours.marker);
    for (foe, best) in arena.foes.iter().filter_map(|foe| Some((foe, board.point(foe.particle.best.at()?)))) {
        board.painter.line_segment([board.point(foe.body.at), best], Stroke::new(1.0, own));
        board.painter.circle_stroke(best, 3.0, Stroke::new(1.5, own));
    }
    if let Some(best) = arena.pursuit.best.at() {
        board.painter.circle_stroke(
            board.point(best),
            (0.7 * board.to_screen.scaling).max(7.0),
            Stroke::new(2.0, shared),
        );
    }
    if arena.pursuit.rules.movement == Movement::Swarm {
        let key = board.painter.clip_rect().left_top() + vec2(14.0, 14.0);
        for (at, radius, colour, words) in [
            (key, 6.0, shared, "The best place that the swarm has found"),
            (key + vec2(0.0, 18.0), 3.0, own, "An enemy's own, once it senses the player"),
        ] {
            board.painter.circle_stroke(at, radius, Stroke::new(1.5, colour));
            board.painter.text(
                at + vec2(12.0, 0.0),
                Align2::LEFT_CENTER,
                words,
                theme::small_font(),
                board.colours.weak,
            );
        }
    }
}

/// Paints a minimap for a dungeon that does not fit the window. A bot knows the floor plan, so a person must too.
pub(super) fn paint_minimap(board: &Board, size: Vec2, arena: &Arena, shown: &Shown) {
    let (scale, palette) = (200.0 / size.max_elem(), board.colours.content);
    let rect = Align2::RIGHT_TOP.anchor_size(board.painter.clip_rect().shrink(10.0).right_top(), size * scale);
    board.painter.image(shown.texture, rect, WHOLE_TEXTURE, Color32::WHITE);
    board.painter.rect_stroke(rect, 0, Stroke::new(1.0, board.colours.weak), StrokeKind::Outside);
    let point = |at: glam::Vec2| rect.min + vec2(at.x, at.y) * scale;
    for loot in arena.scenery.loot.iter().filter(|loot| is_on_floor(shown.tiles, loot.at)) {
        board.painter.circle_filled(
            point(loot.at),
            if matches!(loot.kind, LootKind::Key(_)) { 3.5 } else { (scale * 0.5).clamp(0.6, 2.0) },
            theme::colour(look_of(loot.kind, arena, palette).1),
        );
    }
    for gate in arena.keyring.doors.iter().map(|door| door.gate).filter(|gate| !gate.is_secret) {
        let colour = gate.lock.map(|key| theme::colour(look_of(LootKind::Key(key), arena, palette).1));
        colour.into_iter().for_each(|colour| {
            _ = board.painter.rect_filled(
                Rect::from_center_size(point(centre_of(gate.at)), Vec2::splat(6.0)),
                0,
                colour,
            )
        });
    }
    if arena.goal() == Goal::Exit {
        board.painter.rect_filled(
            Rect::from_center_size(point(arena.scenery.exit), Vec2::splat(7.0)),
            1,
            theme::colour(palette.goal),
        );
    }
    board.painter.circle(point(arena.player.body.at), 3.5, board.colours.accent, Stroke::new(1.5, board.colours.text));
}

pub(super) fn look_of(kind: LootKind, arena: &Arena, palette: &Palette) -> (Icon, Rgb) {
    match kind {
        LootKind::Health => look(&ObjectKind::Health, palette),
        LootKind::Ammo => look(&ObjectKind::Ammo, palette),
        LootKind::Chest => look(&ObjectKind::Chest, palette),
        LootKind::PowerUp(_) => (Icon::Bolt, palette.own),
        LootKind::Gems(_) => (Icon::Gem, palette.treasure),
        LootKind::Key(key) => {
            let keys = Vec::from_iter(arena.keyring.kinds.iter().map(|(name, _)| &**name));
            (Icon::Key, key_colour(&keys, keys[key], palette))
        }
        LootKind::Ware(index) => {
            let mark = Mark::of_object(&arena.scenery.props[index].object, palette);
            (mark.icon, mark.colour)
        }
    }
}

fn is_on_floor(tiles: &Tiles, at: glam::Vec2) -> bool {
    tiles.get(Position::new(at.x as u16, at.y as u16)).is_walkable()
}

fn is_flashing(arena: &Arena, body: &Body) -> bool {
    body.last_hit.is_some_and(|tick| arena.seconds_since(tick) < FLASH_SECONDS)
}

fn paint_shade(board: &Board, tiles: &Tiles, arena: &Arena) {
    if !board.shows_icons() {
        return;
    }
    let seen = board.to_screen.inverse() * board.painter.clip_rect();
    let (map, shade) =
        (
            &arena.scenery.map,
            theme::colour(board.colours.content.void)
                .gamma_multiply(if board.painter.ctx().theme() == egui::Theme::Dark { 0.55 } else { 0.7 }),
        );
    let mut mesh = Mesh::default();
    for y in seen.min.y as u16..(seen.max.y.ceil() as u16).min(tiles.height()) {
        for at in (seen.min.x as u16..(seen.max.x.ceil() as u16).min(tiles.width())).map(|x| Position::new(x, y)) {
            if tiles.get(at).is_walkable()
                && !matches!(map.ground(map.cell_of(at)), Ground::Wall | Ground::ShutDoor)
                && !arena.sight().sees(centre_of(at))
            {
                mesh.add_colored_rect(board.tile(at), shade);
            }
        }
    }
    board.painter.add(mesh);
}

fn paint_gates(board: &Board, arena: &Arena, audience: Audience) {
    let (keyring, at) = (&arena.keyring, arena.player.body.at);
    let keys = Vec::from_iter(keyring.kinds.iter().map(|(name, _)| &**name));
    for GateState { gate, .. } in &keyring.doors {
        let away = centre_of(gate.at).distance(at);
        if gate.is_secret && audience == Audience::Player {
            // A crack gives it away to a player who looks closely.
            let (rect, crack) = (board.tile(gate.at), Stroke::new(1.0, theme::colour(board.colours.content.floor)));
            let bends =
                [[0.3, 0.1], [0.55, 0.4], [0.4, 0.6], [0.65, 0.9]].map(|share| rect.lerp_inside(Vec2::from(share)));
            board.painter.extend((away < 5.0).then(|| egui::Shape::line(bends.into(), crack)));
            if away < 1.3 {
                paint_note(board, centre_of(gate.at), "Push, and press E");
            }
        } else if gate.is_secret || gate.lock.is_some() || gate.from.is_some() {
            board.paint_marks([gate_mark(gate, &keys, board.colours.content)].into_iter());
            if let Some(key) = gate.lock.filter(|&key| keyring.held[key] == 0 && away < 2.0) {
                paint_note(board, centre_of(gate.at), &format!("It needs the key {}", keys[key]));
            }
        }
    }
}

fn paint_scenery(board: &Board, dungeon: &Dungeon, tiles: &Tiles, arena: &Arena, audience: Audience) {
    let (palette, scenery, scale) = (board.colours.content, &arena.scenery, board.to_screen.scaling);
    let matters = |at| at != dungeon.exit || arena.goal() == Goal::Exit;
    board.paint_marks(
        marks(dungeon, palette).filter(|mark| mark.is_landmark && mark.properties.is_none() && matters(mark.at)),
    );
    let paint_icon = |at, size: f32, name: &str, icon, colour: Color32| {
        let rect = Rect::from_center_size(board.point(at), Vec2::splat(size * scale));
        if board.shows_icons() && board.painter.clip_rect().intersects(rect) && is_on_floor(tiles, at) {
            art::paint(&board.painter, name, Symbol::Content(icon), rect, colour);
        }
    };
    let paint_object = |object: &Object, fade: f32| {
        let mark = Mark::of_object(object, palette);
        paint_icon(centre_of(object.at), 1.0, mark.name, mark.icon, theme::colour(mark.colour).gamma_multiply(fade));
    };
    for object in dungeon.objects.iter().filter(|object| object.effect.is_none() && object.key.is_none()) {
        let cell = scenery.map.cell_of(object.at);
        if scenery.map.ground(cell).is_breakable() || matches!(object.kind, ObjectKind::Own(_)) {
            paint_object(object, if scenery.is_damaged(cell) { 0.6 } else { 1.0 });
        }
    }
    let traps = scenery.props.iter().filter(|prop| prop.effect.is_trap() && prop.stock > 0);
    for trap in traps.filter(|trap| trap.is_known || audience == Audience::Spectator) {
        paint_object(&trap.object, if trap.is_known { 1.0 } else { 0.35 });
    }
    if let Some(ware) = scenery.ware_at_hand(arena.player.body.at) {
        paint_note(board, centre_of(ware.object.at), &format!("E: {}", super::analysis::effect_text(ware.effect)));
    }
    for loot in &scenery.loot {
        let (icon, colour) = look_of(loot.kind, arena, palette);
        let name = match loot.kind {
            LootKind::Health => "health",
            LootKind::Ammo => "ammo",
            LootKind::Chest => "chest",
            LootKind::PowerUp(_) => "power_up",
            LootKind::Gems(_) => "gems",
            LootKind::Key(key) => &*arena.keyring.kinds[key].0,
            LootKind::Ware(index) => scenery.props[index].object.kind.name(),
        };
        paint_icon(loot.at, if loot.kind == LootKind::Chest { 0.9 } else { 0.7 }, name, icon, theme::colour(colour));
        if loot.kind == LootKind::Chest && loot.at.distance(arena.player.body.at) < 2.0 * ARMS_LENGTH {
            paint_note(board, loot.at, &format!("{} gems", arena.sight().chest_price()));
        }
    }
}

fn paint_player(board: &Board, arena: &Arena, blend: f32) {
    let (player, colours, scale) = (&arena.player, board.colours, board.to_screen.scaling);
    let (at, aim) = (player.body.was_at.mix(player.body.at, blend), player.input.aim());
    let colour = match player.body.health <= 0.0 || is_flashing(arena, &player.body) {
        true => colours.error,
        false => colours.accent.gamma_multiply(if player.is_rolling() { 0.5 } else { 1.0 }),
    };
    let is_striking = player.last_strike.is_some_and(|tick| arena.seconds_since(tick) < FLASH_SECONDS);
    let tip = at + aim * if is_striking { ARMS_LENGTH } else { 0.6 };
    board.painter.line_segment([board.point(at), board.point(tip)], Stroke::new((0.16 * scale).max(1.5), colours.text));
    let tint = if colour == colours.error { colour } else { Color32::WHITE.gamma_multiply_u8(colour.a()) };
    if !art::paint_sprite(
        &board.painter,
        "player",
        Rect::from_center_size(board.point(at), Vec2::splat(scale.max(8.0))),
        tint,
    ) {
        board.painter.circle(board.point(at), (BODY_RADIUS * scale).max(4.0), colour, Stroke::new(1.5, colours.text));
    }
    if let Some((_, upgrade)) = player.last_upgrade.filter(|&(tick, _)| arena.seconds_since(tick) < 2.0) {
        let gain = match upgrade {
            Upgrade::MoveSpeed => "Faster moving",
            Upgrade::ReloadSpeed => "Faster reloads",
            Upgrade::Health => "More health",
            Upgrade::Damage => "More damage",
            Upgrade::BulletCount => "One more bullet",
            Upgrade::Spread => "Less spread",
            Upgrade::FireRate => "Faster fire",
            Upgrade::BulletSize => "Larger bullets",
        };
        paint_note(board, at, gain);
    }
}

fn paint_note(board: &Board, under: glam::Vec2, text: &str) {
    let at = board.point(under - glam::vec2(0.0, 0.55));
    board.painter.text(
        at,
        Align2::CENTER_BOTTOM,
        text,
        theme::bold_font(11.0),
        theme::colour(board.colours.content.treasure),
    );
}

pub(super) fn foe_details_ui(ui: &mut Ui, foe: &Foe, difficulty: f64) {
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
    let doing = match foe.doing {
        EnemyAction::Standing => "standing still",
        EnemyAction::Wandering(_) => "wandering",
        EnemyAction::Hunting(_) => "hunting the player",
        EnemyAction::Attacking => "attacking",
        EnemyAction::Strafing(_) => "strafing",
        EnemyAction::Fleeing => "fleeing",
        EnemyAction::Pursuing => "in pursuit",
        EnemyAction::Fetching(_) => "fetching a health pack",
    };
    ui.label(theme::bold(format!("{}, {doing}", foe.enemy.species)));
    ui.label(format!("{:.0} of {:.0} health", foe.body.health.ceil(), foe.body.full_health.ceil()));
    ui.weak(super::analysis::weapon_of(&foe.enemy, difficulty));
}
