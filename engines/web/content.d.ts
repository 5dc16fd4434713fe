// This file is generated from the JSON Schemas. A field that is left out is zero or empty, unless it has a default.

export namespace Dungeons {
  /** An enemy that has no gun, and strikes. Each attribute is from 1 to 100, and more is always stronger. */
  interface Attributes {
    /** Higher attacks sooner: from 1 to 100, for a blow every 2 to 0.4 seconds. */
    attack_cooldown: number;
    /** From 1 to 100, for 1 to 10 damage a blow. */
    damage: number;
    /** From 1 to 100, for 10 to 80 health. */
    health: number;
    /** From 1 to 100, for 1.5 to 6 tiles a second. */
    velocity: number;
  }
  type Balance = "dps" | "effective" | "none";
  type Colour = "usual" | "red" | "orange" | "yellow" | "green" | "teal" | "blue" | "purple" | "pink" | "grey";
  /** A door tile of a level that was built from a graph. */
  interface Door {
    /** The tile that the door stands on. */
    at: Array<number>;
    /** The index of its link in the graph. The links within chains are numbered after the graph's own. */
    link: number;
    /** The name of the key that opens it. */
    lock?: string | null;
    /** The id of the room from which alone it opens. */
    one_way_from?: number | null;
    /** Whether it looks like wall until it is found. */
    secret?: boolean;
  }
  /** What an enemy leaves besides its gems. */
  interface Drops {
    /** The chance of each, in percent. */
    chance: number;
    /** Each is `health`, `ammo`, `chest`, `power_up`, or the name of one of the designer's own objects. */
    things: Array<string>;
  }
  /** A grid of tiles with everything that stands on it. */
  interface Dungeon {
    /** The factor on the enemies' health, speed and damage, and on the price of chests. */
    difficulty: number;
    /** The door tiles of a level of the kind `flow`, with their locks and secrets. */
    doors?: Array<Door>;
    /** The enemies that are there at the start. */
    enemies: Array<Enemy>;
    /** Where the player starts. */
    entrance: Array<number>;
    /** Where the player wins. */
    exit: Array<number>;
    /** The tag of the enemies that must be killed, if the goal is `kill_tagged`. */
    goal_tag?: string | null;
    /** The graph that a level of the kind `flow` was built from. */
    graph?: Graph | null;
    layout?: LayoutFigures | null;
    /** The objects, such as obstacles, chests, packs and nests. */
    objects: Array<Object>;
    /** Where the recipe put the designer's pieces. Their contents are also in `tiles`, `objects` and `enemies`. */
    pieces?: Array<PlacedPiece>;
    /** The custom properties of the map that the level was imported from. */
    properties?: Record<string, string>;
    /** The regions of floor between doors. Only the kinds `rooms` and `flow` list them, and `flow` leaves out its corridors. */
    rooms?: Array<Room>;
    /** In the kind `flow`, the ids of the rooms along a shortest walk to the exit, by way of the keys that it needs. */
    route?: Array<number>;
    /** How the dungeon is won, and how its enemies move. */
    rules?: PlayRules;
    /** Which rooms keep their doors shut until they are cleared. */
    seal?: Seal;
    /** The grid of floor, walls and doors. */
    tiles: Array<string>;
  }
  /** What an object does to the player. Enemies are not affected. */
  interface Effect {
    /** How much it does, in the unit that `kind` gives. */
    amount: number;
    /** The seconds until it acts again. Damage with a delay of 0 is dealt only once. */
    delay: number;
    /** Whether the player cannot see it until it has acted. Only traps can be hidden. */
    hidden: boolean;
    /** What it does. */
    kind: EffectKind;
    /** The gems that each use costs. An object with a price is a shop's ware, and is used only when it is bought. */
    price: number;
    /** How often it can heal, give ammo or upgrade. */
    stock: number;
  }
  type EffectKind = "none" | "damage" | "slow" | "heal" | "ammo" | "upgrade";
  /** An enemy and where it starts. */
  interface Enemy {
    /** The tile that the enemy starts on. */
    at: Array<number>;
    /** The attributes of an enemy from the pool, which has no gun and strikes at arm's length. */
    attributes?: Attributes | null;
    /** The enemy's gun, if it shoots. */
    gun?: Gun | null;
    icon: Icon;
    /** An id that is unique among the level's objects and enemies. Editing others never changes it. */
    id: number;
    /** The designer's custom properties. */
    properties?: Record<string, string>;
    /** The id of the room that the enemy starts in, in a level that lists its rooms. */
    room?: number | null;
    /** The name of the placement rule that put it here. */
    rule?: string | null;
    /** The name of the enemy's row in the species table or the enemy pool. */
    species: string;
    /** The enemy's stats, drawn from its species' ranges or computed from its `attributes`. */
    stats: Stats;
    /** The factor on its health and damage that its placement rule gave it for its depth. @default 1 */
    strength?: number;
    /** The enemy's blow, if its species strikes. */
    strike?: Strike | null;
    /** What its species has besides stats and weapons, unless that is nothing. [`Enemy::traits`] gives it either way. */
    traits?: Traits | null;
  }
  type Goal = "exit" | "kill_all" | "kill_boss" | "kill_tagged";
  /** The plan of a floor. Every level that is built from it has exactly these rooms and links. */
  interface Graph {
    /** What is known of the keys. One that is not listed is kept for good. */
    keys?: Array<KeyKind>;
    /** The ways between them. */
    links: Array<Link>;
    /** The rooms. The player starts in the one with the role `start`, or else in the first. */
    rooms: Array<Node>;
  }
  /** A gun. Distances are in tiles, times in seconds and angles in degrees. */
  interface Gun {
    /** How damage is set. `dps`: the target is dealt if every bullet hits. `effective`: it is dealt at a distance, with misses counted. `none`: the damage is given. */
    balance: Balance;
    /** Where effective balance makes guns equal. */
    balance_distance: number;
    /** The blue in its bullets' colour. */
    blue: number;
    /** How fast its bullets fly. */
    bullet_speed: number;
    /** Bullets in each volley. */
    bullets_per_shot: number;
    /** Whether a trigger pull fires several volleys for its one round. */
    burst: boolean;
    /** The time between a burst's volleys. */
    burst_delay: number;
    /** Volleys in a burst. */
    burst_shots: number;
    /** The damage of one bullet. Unless `balance` is `none`, it is worked out and not drawn. */
    damage: number;
    /** The wait after a trigger pull's last volley. */
    fire_delay: number;
    /** The green in its bullets' colour. */
    green: number;
    /** Rounds between reloads. A trigger pull costs one. */
    magazine: number;
    /** Describes its colour, its strongest trait and its pattern. */
    name: string;
    /** The speed at which each volley pushes the shooter back. It fades within half a second. */
    recoil: number;
    /** The red in its bullets' colour. */
    red: number;
    /** How long a reload takes. */
    reload_delay: number;
    /** The most that a bullet strays to either side of the aim. A star strays as a whole. */
    spread: number;
    /** Whether a volley's bullets stand evenly on a growing circle that travels along the aim. */
    star: boolean;
    /** Whether the star turns as it flies. */
    star_rotates: boolean;
    /** How fast a rotating star turns. */
    star_rotation: number;
    /** How fast the star's diameter grows. */
    star_separation: number;
    /** The damage a second that a balanced gun deals in the long run, reloads included. */
    target_dps: number;
    /** How far bullets weave to each side. It needs a wave frequency too. */
    wave_amplitude: number;
    /** How often bullets weave from side to side and back. */
    wave_frequency: number;
  }
  type Icon = "star" | "torch" | "key" | "flag" | "gem" | "potion" | "spikes" | "pillar" | "crate" | "chest" | "cross" | "bullets" | "eggs" | "arch" | "ladder" | "dart" | "bat" | "eye" | "hat" | "skull" | "ghost" | "spider" | "bolt" | "bomb" | "beam" | "hourglass" | "shield" | "tank" | "slime" | "turret" | "crown" | "stall" | "puddle" | "padlock" | "arrow_left" | "arrow_up" | "arrow_right" | "arrow_down" | "sword" | "axe" | "helmet" | "paw" | "club" | "bow" | "wand" | "snowflake" | "crosshair";
  /** A kind of key. */
  interface KeyKind {
    /** Whether each such key opens only one door. */
    consumed: boolean;
    /** The name by which rooms give it and links ask for it. */
    name: string;
  }
  /** The figures that an evolved layout is judged by. They depend on its cells and weights, not only on its tiles. */
  interface LayoutFigures {
    /** The mean distance between the centres of linked rooms, in cells. */
    corridor_length: number;
    /** The longest of the shortest paths between two rooms, in cells. */
    diameter: number;
    fitness: number;
    mean_degree: number;
    narrow_cells: number;
    tiny_rooms: number;
  }
  /** A door or a corridor between two rooms of a [`Graph`]. */
  interface Link {
    /** The id of one room. */
    from: string;
    /** The name of the key that opens it. */
    lock?: string | null;
    /** Whether it can be passed only from `from`. */
    one_way?: boolean;
    /** Whether it looks like wall until it is found. */
    secret?: boolean;
    /** The id of the other. */
    to: string;
  }
  type Movement = "cycle" | "chase" | "swarm";
  /** A room of a [`Graph`], or a chain of them. */
  interface Node {
    /** Where the editor shows it. This changes no level. */
    at?: Array<number> | null;
    /** The chance that a level has it, from 0 to 1. @default 1 */
    chance?: number;
    /** The number of rooms in its chain. Links enter the first, and leave the last, which also has the keys and the exit. @default 1 */
    count?: unknown;
    /** Whether it has the exit. If no room does, the furthest has it. */
    exit?: boolean;
    /** The names of the keys that lie in it. */
    gives?: Array<string>;
    /** Its name, which no other room of the graph has. */
    id: string;
    /** The name of the piece that it is, whatever its role says. */
    piece?: string | null;
    /** A row of the table of roles. */
    role: string;
    /** The shape that it has, whatever its role says. */
    shape?: Shape | null;
  }
  /** A thing that stands on a floor tile. */
  interface Object {
    /** The tile that the object stands on. */
    at: Array<number>;
    /** The colour in which it is drawn. */
    colour?: Colour;
    /** What it does to the player, if it is one of the designer's own kinds. */
    effect?: Effect | null;
    /** The object's icon, which only the designer's own kinds have. */
    icon?: Icon | null;
    /** An id that is unique among the level's objects and enemies. Editing others never changes it. */
    id: number;
    /** The name of the key that it is. Its kind is then `key`. */
    key?: string | null;
    /** The kind of object. */
    kind: string;
    /** The designer's custom properties. */
    properties?: Record<string, string>;
    /** The name of the placement rule that put it here. */
    rule?: string | null;
  }
  /** The factors on an enemy's stats once its health has fallen below a share. */
  interface Phase {
    /** The factor on its damage. */
    damage: number;
    /** The percentage of its health below which it changes. */
    health: number;
    /** The factor on how often it shoots, strikes and summons. */
    rate: number;
    /** The factor on its move speed. */
    speed: number;
  }
  /** A copy of a piece, such as a shop or a boss room, and the box round it. */
  interface PlacedPiece {
    /** The top left tile of the box. */
    at: Array<number>;
    /** The height of the box, in tiles. */
    height: number;
    /** Whether this copy was mirrored from left to right. */
    mirrored?: boolean;
    /** The piece's name. */
    name: string;
    /** The quarter turns clockwise that this copy was given, after any mirroring. */
    turns?: number;
    /** The width of the box, in tiles. */
    width: number;
  }
  /** How a dungeon is played. */
  interface PlayRules {
    /** The fitness that a swarm's remembered bests lose in a second. At 0 it never forgets. */
    decay: number;
    /** The chance that a kill drops a power-up: more bullets, less spread, faster fire or larger bullets. */
    drop_chance: number;
    /** How the level is won: by reaching the `exit`, or by killing every enemy (`kill_all`), those with the tag `boss` (`kill_boss`), or those with the Arena table's goal tag (`kill_tagged`). */
    goal: Goal;
    /** An enemy that sees the player heads for where the player will be this much later. At 0 a swarm knows only where its own members have been, as in the paper. */
    lead: number;
    /** How enemies move. `cycle`: each by its own stats. `chase`: by the shortest open way to the player. `swarm`: as particles that search by sight and sound, and share what they find. */
    movement: Movement;
  }
  /** A room, and the threat of the enemies that start in it. */
  interface Room {
    /** A floor tile near its middle. */
    at?: Array<number> | null;
    /** The fewest links from the start, with every door open. */
    depth?: number | null;
    /** The room's number, from 1. It follows the graph, or else the reading order of the rooms' first tiles. */
    id: number;
    /** The id of the graph's room that it stands for. */
    node?: string | null;
    /** Its place in that room's chain, from 1. @default 1 */
    nth?: number;
    /** The designer's custom properties of its role. */
    properties?: Record<string, string>;
    /** The name of its row in the table of roles. */
    role?: string | null;
    /** Whether its role shuts its doors until the enemies in it are dead. */
    seals?: boolean;
    /** The sum of the threats of the room's enemies. */
    threat: number;
    /** The threat that the room should have. The entrance's room has none. */
    threshold?: number | null;
    /** The room's floor tiles, in reading order. */
    tiles: Array<Array<number>>;
  }
  type Seal = "none" | "boss" | "fights";
  type Shape = "hall" | "pillared" | "cross" | "round" | "cave";
  /** What an enemy's controller is driven by, before the dungeon's difficulty scales its health and speed. Distances are in tiles and times in seconds. */
  interface Stats {
    /** The chance that it leads a moving player. At 1 it also aims true, and at 0 up to 30° off. */
    accuracy: number;
    /** It closes to this distance, and backs off inside it. */
    approach_distance: number;
    /** With the player in sight, it chooses whether to strafe this often. */
    attack_cycle: number;
    /** It fires at a player who is this near. */
    attack_distance: number;
    /** If it does not stand still, the chance that it seeks the player's last known place and does not wander. */
    find_player_preference: number;
    /** Below this percentage of its health it runs from the player and fetches health packs. */
    flee_health: number;
    /** The damage that kills it. */
    health: number;
    /** With no player in sight, it chooses what to do this often. */
    idle_cycle: number;
    /** How fast it moves. */
    move_speed: number;
    /** The gems that it drops. */
    reward: number;
    /** The chance that it stands still for an idle cycle. */
    stand_still_preference: number;
    /** The chance that it strafes, left or right, for an attack cycle. */
    strafe_preference: number;
    /** How it strafes: from heading at the player (0) to circling them (1). */
    strafe_strength: number;
    /** How far it sees. */
    vision: number;
  }
  /** A blow at close range. */
  interface Strike {
    /** The health that one blow takes. */
    damage: number;
    /** The seconds of rest after a blow. */
    delay: number;
    /** The tiles from the edge of the enemy's body to the player's centre within which a blow lands. */
    reach: number;
    /** The seconds for which the enemy stands still before a blow. */
    wind_up: number;
  }
  /** How an enemy calls up others while it sees the player. */
  interface Summons {
    /** How many come at a time. */
    count: number;
    /** The seconds from one summoning to the next. */
    delay: number;
    /** The most of them that are alive at once. */
    limit: number;
    /** The names of the species, of which each is as likely. */
    species: Array<string>;
  }
  /** What all the enemies of a species have in common. */
  interface Traits {
    /** The colour in which it is drawn. */
    colour?: Colour;
    /** What it leaves when it dies. */
    drops?: Drops | null;
    /** How it changes when it is hurt. */
    phase?: Phase | null;
    /** The seconds for which it takes aim before each pull of the trigger. */
    shot_wind_up: number;
    /** The width of its body, in tiles. */
    size: number;
    /** Whether it never leaves its tile. */
    stands_still: boolean;
    /** Whom it summons. */
    summons?: Summons | null;
    /** The designer's words for it, such as `boss`. */
    tags?: Array<string>;
  }
}

export namespace Guns {
  type Balance = "dps" | "effective" | "none";
  /** A gun. Distances are in tiles, times in seconds and angles in degrees. */
  interface Gun {
    /** How damage is set. `dps`: the target is dealt if every bullet hits. `effective`: it is dealt at a distance, with misses counted. `none`: the damage is given. */
    balance: Balance;
    /** Where effective balance makes guns equal. */
    balance_distance: number;
    /** The blue in its bullets' colour. */
    blue: number;
    /** How fast its bullets fly. */
    bullet_speed: number;
    /** Bullets in each volley. */
    bullets_per_shot: number;
    /** Whether a trigger pull fires several volleys for its one round. */
    burst: boolean;
    /** The time between a burst's volleys. */
    burst_delay: number;
    /** Volleys in a burst. */
    burst_shots: number;
    /** The damage of one bullet. Unless `balance` is `none`, it is worked out and not drawn. */
    damage: number;
    /** The wait after a trigger pull's last volley. */
    fire_delay: number;
    /** The green in its bullets' colour. */
    green: number;
    /** Rounds between reloads. A trigger pull costs one. */
    magazine: number;
    /** Describes its colour, its strongest trait and its pattern. */
    name: string;
    /** The speed at which each volley pushes the shooter back. It fades within half a second. */
    recoil: number;
    /** The red in its bullets' colour. */
    red: number;
    /** How long a reload takes. */
    reload_delay: number;
    /** The most that a bullet strays to either side of the aim. A star strays as a whole. */
    spread: number;
    /** Whether a volley's bullets stand evenly on a growing circle that travels along the aim. */
    star: boolean;
    /** Whether the star turns as it flies. */
    star_rotates: boolean;
    /** How fast a rotating star turns. */
    star_rotation: number;
    /** How fast the star's diameter grows. */
    star_separation: number;
    /** The damage a second that a balanced gun deals in the long run, reloads included. */
    target_dps: number;
    /** How far bullets weave to each side. It needs a wave frequency too. */
    wave_amplitude: number;
    /** How often bullets weave from side to side and back. */
    wave_frequency: number;
  }
}

export namespace Platformers {
  /** The character that a level was verified for. Lengths are in metres, and times in seconds. It runs at `run_speed` or less in any direction, on the ground and in the air, and turns at once. */
  interface Character {
    /** The number of extra jumps that the character can make before it lands. */
    air_jumps: number;
    /** How long the character can still jump after it runs off an edge. */
    coyote_time: number;
    /** The factor on gravity while the character falls. */
    fall_gravity: number;
    /** The downward acceleration while the character rises. */
    gravity: number;
    /** The character's height, from its feet to the top of its head. */
    height: number;
    /** How long before landing a press of the jump button still counts. */
    jump_buffer: number;
    /** The upward speed at the start of each jump. */
    jump_speed: number;
    /** The character dies when it is further than this below where it last stood. */
    max_drop: number;
    /** The radius of the character, which is an upright cylinder. */
    radius: number;
    /** The greatest horizontal speed. */
    run_speed: number;
  }
  /** A row of the `footprints` table, centred on the mean of a platform's corners. */
  interface Footprint {
    /** The footprint's rotation, in degrees from +x towards +z. At 0 its width lies along x. */
    facing: number;
    /** The name of the row in the `footprints` table. */
    name: string;
  }
  /** Where to head from a platform, for a player with the keys that the shortest way there gives. */
  interface Guidance {
    /** Where a camera can stand, as `[x, y, z]`. */
    camera: Array<number>;
    /** The point to aim the camera at. A field of view of 60° then shows both this platform and the target. */
    look_at: Array<number>;
    /** What the player should head for next. */
    objective: Objective;
    /** The index of the platform that holds the objective. */
    target: number;
  }
  /** A jump or a teleport from one platform to another. */
  interface Link {
    /** Whether the jump is tighter than the margin allows. The route never uses such a link. */
    expert?: boolean;
    /** The index of the platform where the link starts. */
    from: number;
    /** The key that a teleport needs, as an index into [`Platformer::keys`]. */
    key?: number | null;
    /** Whether the link is a jump or a teleport. */
    kind: LinkKind;
    /** The gap divided by the character's reach, to four decimals. A teleport has 0. */
    tightness: number;
    /** The index of the platform where the link ends. */
    to: number;
  }
  type LinkKind = "jump" | "teleport";
  type Objective = "key" | "teleporter" | "goal";
  /** A platform, which is a convex slab. */
  interface Platform {
    /** The number of the side path that the platform belongs to, from 1. The main path is 0. */
    branch?: number;
    /** The piece of the designer's art kit that the platform was made from. */
    footprint?: Footprint | null;
    /** An identifier that, unlike the platform's index, stays the same when others are added or deleted. */
    id: number;
    /** How the platform behaves. */
    kind: PlatformKind;
    /** The platform's corners as `[x, z]`, in its rest position. */
    outline: Array<Array<number>>;
    /** The seconds of its period that a moving platform waits at each end. In between its speed is even. */
    pause?: number | null;
    /** The seconds that a moving platform takes there and back, or that a rotating one takes to turn once, from +x towards +z, about the mean of its corners. */
    period?: number | null;
    /** The designer's custom properties. */
    properties?: Record<string, string>;
    /** A hidden platform is always solid, and shows while the player is within this distance of its outline. */
    reveal_distance?: number | null;
    /** Whether a moving platform begins with the wait at its far end, and not the one where it is at rest. */
    starts_far?: boolean;
    /** How far the platform extends below its surface. */
    thickness: number;
    /** The height of the platform's surface. */
    top: number;
    /** For a moving platform: the offset `[x, y, z]` to its far end. */
    travel?: Array<number> | null;
  }
  type PlatformKind = "static" | "moving" | "rotating" | "hidden" | "checkpoint" | "teleporter" | "goal";
  /** Platforms and the links between them. Other fields refer to a platform by its index in `platforms`. */
  interface Platformer {
    /** The character that the links were computed for. */
    character: Character;
    /** The platform that ends the level when the player lands on it. */
    goal: number;
    /** The guidance for each platform, in the order of `platforms`. */
    guidance: Array<Guidance>;
    /** The platform that each key lies on. The player takes the key by landing there, and never loses it. */
    keys: Array<number>;
    /** Every jump and teleport from one platform to another. */
    links: Array<Link>;
    /** The share of the reach that is left as room for error. */
    margin: number;
    /** The level's platforms, of which there are at least two. */
    platforms: Array<Platform>;
    /** The platforms that hold a reward. */
    rewards: Array<number>;
    /** The shortest sequence of platforms from start to goal, by links within the margin. It is empty if none exists. */
    route: Array<number>;
    /** The platform where the player begins, and respawns until a checkpoint is touched. */
    start: number;
    /** Checkpoints that can be reached, and from which the goal is lost however often the player respawns. */
    stranded?: Array<number>;
    /** The pairs of teleporter platforms. */
    teleporters: Array<Teleporter>;
  }
  /** Two platforms that the player can pass between, both ways. */
  interface Teleporter {
    /** The indices of the two platforms. */
    ends: Array<number>;
    /** The key that unlocks the teleporter, as an index into [`Platformer::keys`]. */
    key?: number | null;
  }
}

export namespace Waves {
  type Armour = "none" | "physical" | "electric";
  /** A further lane. If its path starts on an earlier lane it splits from that one, and if it ends on one it merges. */
  interface Branch {
    /** Whether the path ends at an exit of its own. Otherwise it must end on an earlier lane. */
    exit?: boolean;
    /** The corners of the road that is this lane's own. */
    path: Array<Array<number>>;
  }
  type Colour = "usual" | "red" | "orange" | "yellow" | "green" | "teal" | "blue" | "purple" | "pink" | "grey";
  /** The rules for what a wave is made of. */
  interface Composition {
    /** Every wave whose number is a multiple of this has a boss, and a breather follows it. Its budget is raised if it must be. */
    boss_every: number;
    /** A breather's budget is at most this share of that of the wave before the boss. */
    breather_budget: number;
    /** A breather's target is at least this far below the boss wave's. */
    breather_drop: number;
    /** New units are shown one at a time, at least this many waves apart. With this off, each is for sale from its first wave. */
    debut_gap: number;
    /** The share of a wave that a new unit gets when it is first shown. It waits until that share pays for one. */
    debut_share: number;
    /** The units take turns to get at least this share of an ordinary wave, so that none is forgotten. */
    feature_share: number;
    /** The most waves in a row that one unit may lead. A wave's lead is the unit on which it spends most. */
    max_lead: number;
    /** The most that one type of unit may take of a wave's spending. */
    max_share: number;
    /** The most types of unit in a wave. */
    max_types: number;
  }
  /** How a wave is chosen. */
  interface Direction {
    /** A life lost counts like missing the target by this much. */
    leak_penalty: number;
    /** To meet its target, the director may make the spacing this many times longer or shorter. At 1 it may not. @default 1 */
    leeway?: number;
    /** Waves as hard as possible, or waves that follow the target: in the share of the lane that they cover, or in lives lost so far. */
    objective: Objective;
    /** Which units set out first. `mixed` spreads each type through the wave. */
    order: SpawnOrder;
    /** The most waves that the director simulates before it keeps the closest. */
    proposals: number;
    /** The time between one unit and the next. */
    spacing: number;
    /** Who sets the priorities: the trained network, or as a baseline equal or random ones. */
    strategy: Strategy;
    /** How much chance is mixed into the director's priorities, so that waves differ more. */
    surprise: number;
    /** In a line, every unit follows the last at the same spacing. In groups, cheap units come thick and dear ones apart, with a pause between groups. */
    timing?: Timing;
    /** It stops at a proposal that is this close to the target. */
    tolerance: number;
  }
  /** Units of one type that enter one lane at a steady interval. */
  interface Group {
    /** The number of units. */
    count: number;
    /** The seconds between one unit and the next. */
    interval: number;
    /** The number of the lane, counting from 1. */
    lane: number;
    /** Whether the designer pinned this group, in a wave whose other groups the director chose. */
    pinned?: boolean;
    /** The time at which the first unit enters, in seconds from the start of the wave. */
    start: number;
    /** The name of a [`Unit`](crate::Unit). */
    unit: string;
  }
  type Hits = "both" | "ground" | "air";
  /** The paths that units walk and the slots where towers stand. A position is `[x, y]` in tiles, and y goes down. */
  interface Lane {
    /** The further lanes, from lane 2 on, as they were drawn. [`Lane::routes`] gives each from entrance to exit. */
    branches?: Array<Branch>;
    /** The corners of the first lane's path, from the entrance to the exit. */
    path: Array<Array<number>>;
    /** The positions where towers can stand. If a recipe leaves this empty, its rules space slots along the path. */
    slots?: Array<Array<number>>;
  }
  type Objective = "hardest" | "completion" | "lives";
  /** A wave's result against the reference defender, with other random rolls than the director's own simulation had. */
  interface Outcome {
    /** The towers that the defender built, upgraded or replaced just before the wave. */
    builds?: Array<Placed>;
    /** The mean percentage of the lane that the wave's spawns covered. */
    completion: number;
    /** The money that the defender earned in the wave. */
    earned: number;
    /** The number of units that reached the exit. */
    leaks: number;
    /** The lives that those units took, if that is not one for each. */
    lives_lost?: number | null;
    /** The money that the defender had after the wave. */
    money: number;
  }
  /** A tower in a slot. */
  interface Placed {
    /** An index into [`Lane::slots`](crate::Lane::slots). */
    slot: number;
    /** The name of a [`Tower`](crate::Tower). */
    tower: string;
    /** The number of upgrades that the tower has had. */
    upgrades: number;
  }
  type Role = "ordinary" | "debut" | "theme" | "boss" | "breather";
  /** The rules that a schedule was simulated under. */
  interface Rules {
    /** The share of damage of its own type that armour stops. */
    armour: number;
    /** A kill pays this many times the unit's bounty. */
    bounty: number;
    /** How much more a kill pays with each wave. */
    bounty_growth?: number;
    /** Whether a growth is a share of what the wave before had. Otherwise it is a share of what the first had. */
    compounds?: boolean;
    /** How much more health, shield and healing the units have with each wave. */
    health_growth?: number;
    /** Each unit that reaches the exit takes as many of them as its row says. */
    lives: number;
    /** The share of its cost that selling a tower gives back. */
    refund: number;
    /** How far those slots are from the path. */
    slot_offset: number;
    /** How many tower slots stand along the lane, on alternate sides, until you move, add or delete one. */
    slots: number;
    /** What a defender can spend before the first wave. */
    starting_money: number;
    /** The steps of the simulation in a second. */
    ticks_per_second: number;
    /** What each wave pays, whatever was killed. */
    wave_income: number;
  }
  /** The waves of a tower-defence game, with the tables, lane and rules that they were simulated under. */
  interface Schedule {
    /** The rules within which the director chose. */
    composition?: Composition;
    /** The director's settings, with which it answers a player's towers as it answered the reference defender's. */
    direction: Direction;
    /** The wave, counting from 1, by which every bot defender had lost. It is `None` if a bot survived every wave. */
    fatal_wave?: number | null;
    /** The paths and the tower slots. */
    lane: Lane;
    /** The corners of each lane from its entrance to its exit, as [`Lane::routes`] gives them. With only one lane this is empty. */
    routes?: Array<Array<Array<number>>>;
    /** The rules for lives, money and time. */
    rules: Rules;
    /** The subwave table. A wave's spawns list the members of a subwave one by one. */
    subwaves?: Array<Subwave>;
    /** The table of themes. */
    themes?: Array<Theme>;
    /** The tower table. */
    towers: Array<Tower>;
    /** The unit table. */
    units: Array<Unit>;
    /** The upgrade table. */
    upgrades: Array<Upgrade>;
    /** The waves, in the order in which they are played. */
    waves: Array<Wave>;
  }
  /** A unit that enters a lane. */
  interface Spawn {
    /** The number of the lane, counting from 1. @default 1 */
    lane?: number;
    /** The time at which the unit enters, in seconds from the start of its wave. */
    time: number;
    /** The name of a [`Unit`]. */
    unit: string;
  }
  type SpawnOrder = "dearest" | "cheapest" | "mixed";
  type Strategy = "neat" | "even" | "random";
  /** Units with a timing of their own, which the director buys like one unit. */
  interface Subwave {
    /** As the designer wrote them. */
    members: string;
    /** As in the table. */
    name: string;
    /** It costs this many times what its members cost. */
    price: number;
    /** The designer's own notes. */
    properties?: Record<string, string>;
    /** The time between a member and the next, where no other is given. */
    spacing: number;
    /** The first wave in which the director may buy it. */
    unlock_wave: number;
  }
  type Targeting = "first" | "nearest" | "weakest" | "strongest";
  /** A kind of wave that returns at a fixed interval. */
  interface Theme {
    /** The theme returns after this many waves. */
    every: number;
    /** The first wave that has this theme. */
    first_wave: number;
    /** As in the table. */
    name: string;
    /** The designer's own notes. */
    properties?: Record<string, string>;
    /** The least that the theme's units get of the wave's budget. */
    share: number;
    /** It multiplies the spacing in the theme's waves. */
    spacing: number;
    /** As the designer wrote them. */
    units?: string;
  }
  type Timing = "line" | "groups";
  /** A type of tower, before any upgrade. */
  interface Tower {
    /** More damage, spread over the burn time. A new burn refreshes the last, and does not stack. */
    burn_damage: number;
    /** How long a burn lasts. */
    burn_time: number;
    /** The colour in which it is drawn. */
    colour?: Colour;
    /** The time between shots. */
    cooldown: number;
    /** The money that one takes to build. */
    cost: number;
    /** The share of its shots that are critical. */
    critical_chance: number;
    /** A critical shot does this many times the damage. */
    critical_factor: number;
    /** A shot does any damage from `damage_min` to this. */
    damage_max: number;
    /** A shot does any damage from this to `damage_max`. */
    damage_min: number;
    /** Armour and resistances of the same type lessen its damage. */
    damage_type: string;
    /** Other towers in range fire faster by this share. Hastes do not stack. */
    haste: number;
    /** The units that its shots, their splash and its slowing reach. */
    hits?: Hits;
    /** The name of the icon that the editor draws it with. */
    icon: string;
    /** As in the table. */
    name: string;
    /** The designer's own notes. */
    properties?: Record<string, string>;
    /** How far its shots, its slowing and its haste reach. */
    range: number;
    /** The share of their speed that units in range lose. Slows do not stack. */
    slow: number;
    /** A shot also hits the units this near its target along the lane. */
    splash: number;
    /** The share of its shots that stun. */
    stun_chance: number;
    /** How long a stunned unit stands still. */
    stun_time: number;
    /** Which unit in range it fires at. `first` is the one nearest the exit. */
    targeting: Targeting;
  }
  /** A type of attacker. */
  interface Unit {
    /** The type of damage that it resists. */
    armour: Armour;
    /** The share of damage that other units near it are spared. Auras do not stack. */
    aura: number;
    /** How far its aura reaches along the lane. */
    aura_range: number;
    /** A boss comes only in the boss waves, which `boss_every` asks for. */
    boss?: boolean;
    /** The money that killing one pays. Without a bounty of its own it pays its cost, or nothing if it came from a death. */
    bounty?: number | null;
    /** Without this it comes only from a death, a subwave or your own edit. */
    buyable: boolean;
    /** The colour in which it is drawn. */
    colour?: Colour;
    /** What one takes from a wave's budget. */
    cost: number;
    /** A unit that flies cannot be slowed, and only towers that hit the air reach it. */
    flies: boolean;
    /** The health that it gives back to each other unit near it in a second. Healing does not stack: the strongest holds. */
    heal?: number;
    /** How far its healing reaches along the lane. @default 2 */
    heal_range?: number;
    /** The damage that kills it, once its shield is gone. */
    health: number;
    /** The name of the icon that the editor draws it with. */
    icon: string;
    /** The lives that the defender loses when one reaches the exit. @default 1 */
    lives?: number;
    /** As in the table. */
    name: string;
    /** The designer's own notes. */
    properties?: Record<string, string>;
    /** The health that it regains by itself in a second. */
    regeneration?: number;
    /** The share of the damage that it is spared, by the name of the damage's type. A share below zero is a weakness. */
    resistances?: Record<string, number>;
    /** It absorbs damage first. */
    shield: number;
    /** How many of the unit named in `spawns` come out when it dies. */
    spawn_count: number;
    /** The unit that comes out when it dies. */
    spawns?: string | null;
    /** Along the lane. */
    speed: number;
    /** The first wave in which the director may buy it. */
    unlock_wave: number;
  }
  /** A step up for a tower. A tower takes those that are meant for it in their order. */
  interface Upgrade {
    /** It multiplies damage, burn, slow and haste by this. */
    effect: number;
    /** As in the table. */
    name: string;
    /** It costs this many times what the tower cost to build. */
    price: number;
    /** The designer's own notes. */
    properties?: Record<string, string>;
    /** It multiplies the range by this. */
    range: number;
    /** It multiplies the rate of fire by this. */
    rate: number;
    /** The one tower that it is for. With none it is for all. */
    tower?: string | null;
  }
  /** One wave of attacking units. */
  interface Wave {
    /** What the pay for a kill is multiplied by, on top of [`Rules::bounty`](crate::Rules::bounty). @default 1 */
    bounty_factor?: number;
    /** The amount that the director could spend. A pinned wave may cost more. */
    budget: number;
    /** The same units as in `spawns`, as groups sorted by their start. This is empty for a plain line of units on the only lane. */
    groups?: Array<Group>;
    /** What its units' health, shield, healing and regeneration are multiplied by. @default 1 */
    health_factor?: number;
    /** The lowest and highest results of the director's proposals, if the target was out of their reach. */
    in_reach?: Array<number> | null;
    /** Whether the designer locked or edited this wave. */
    pinned?: boolean;
    /** The result of the director's own simulation, in the same terms as `target`. */
    predicted?: number | null;
    /** The wave's result against the reference defender, which is a bot. Every wave of a schedule has one. */
    reference?: Outcome | null;
    /** The part that the wave plays in its schedule. */
    role?: Role;
    /** The units that enter the lanes, sorted by time. */
    spawns: Array<Spawn>;
    /** The name of the wave's boss, new unit or theme, if its role has one. */
    subject?: string | null;
    /** The percentage of the lane that the wave should cover, or of the lives that should be lost by its end, as the [objective](crate::Schedule::objective) says. For the hardest waves it is 100. */
    target: number;
  }
}

export namespace Npcs {
  type Affix = "HealthLink" | "Domain" | "Medic" | "Lifesteal" | "Avenger" | "Evolve" | "Sturdy" | "CounterAttack" | "ReverseWeakness" | "ReverseAilment";
  type Ailment = "burn" | "poison" | "paralysis" | "sleep";
  /** A chance of moving a stat by some stages. A move's boosts all share one roll. */
  interface Boost {
    /** The chance of the change, in percent. */
    chance: number;
    /** The number of stages by which the stat rises. A negative number lowers it. */
    stages: number;
    /** The stat that changes. */
    stat: Stat;
    /** The fighter whose stat changes. */
    target: Target;
  }
  type Category = "Physical" | "Special" | "Status";
  /** The content that a grammar made. It holds all that a battle needs, so it plays without the grammar's tables. */
  interface Encounter {
    /** The one to four enemies. There are none if the grammar is for another game. */
    npcs?: Array<Npc>;
    /** The player that the logs describe, as the bots play it. */
    player?: Npc | null;
    /** The derivation, when the grammar is for another game. */
    tree?: Tree | null;
  }
  /** A chance of an ailment. */
  interface Infliction {
    /** The ailment that may be inflicted. */
    ailment: Ailment;
    /** The chance that it is inflicted, in percent. */
    chance: number;
  }
  /** An attack or other move that a fighter can use in a turn. */
  interface Move {
    /** The chance of a hit, in percent. With 100 or more the move never misses. */
    accuracy: number;
    /** The stat stages that the move may change. */
    boosts?: Array<Boost>;
    /** The category decides which stats the damage depends on. */
    category: Category;
    /** The percentage of the damage dealt that the user regains as HP. */
    drain?: number;
    /** The ailment that the move may give its target. */
    inflicts?: Infliction | null;
    /** The move's name, as in its table. */
    name: string;
    /** The base power, which is 0 for a move that deals no damage. */
    power: number;
    /** The designer's own notes, from the move's record. */
    properties?: Record<string, string>;
    /** The fighter that the move is used on. */
    target: Target;
    /** The move's type, such as `Ember`. */
    type: string;
  }
  /** A nature raises one stat by a tenth and lowers another by a tenth. With the same stat twice it changes nothing. */
  interface Nature {
    /** The stat that is lowered, which is never HP. */
    minus: Stat;
    /** The stat that is raised, which is never HP. */
    plus: Stat;
  }
  /** A fighter, which is an enemy or the player. */
  interface Npc {
    /** The fighter's passive abilities, of which there are at most two different ones. */
    affixes: Array<Affix>;
    /** The base stats, from which `stats` are calculated. */
    base: Stats;
    /** The type chart's factor for each attacking type that is not neutral against the fighter, before any affix. */
    damage_taken?: Record<string, number>;
    /** The effort values, in whole points: at most 252 each, and 510 in all. */
    evs: Stats;
    /** The individual values, from 0 to 31. */
    ivs: Stats;
    /** The fighter's level, from 1 to 200. */
    level: number;
    /** The fighter's one to four different moves, of which at least one deals damage. */
    moves: Array<Move>;
    /** The fighter's name, which is its species unless the grammar has a `NAME` rule. */
    name: string;
    /** The nature raises one stat and lowers another. */
    nature: Nature;
    /** The designer's own notes, from the record of the species. */
    properties?: Record<string, string>;
    /** The stats used in battle, which are calculated from `level`, `nature`, `base`, `evs` and `ivs`. */
    stats: Stats;
    /** The fighter's one or two types, which differ from each other. */
    types: Array<string>;
  }
  type Stat = "hp" | "atk" | "def" | "spa" | "spd" | "spe";
  /** A number for each stat. It can be indexed by a [`Stat`]. */
  interface Stats {
    /** Physical attack. */
    atk: number;
    /** Physical defence. */
    def: number;
    /** Hit points. */
    hp: number;
    /** Special attack. */
    spa: number;
    /** Special defence. */
    spd: number;
    /** Speed. */
    spe: number;
  }
  type Target = "normal" | "self";
  /** A rule that was expanded. A rule that repeats itself, as in `ITEMS := ITEM ~ ITEMS`, is one node with all the items as its children. */
  interface Tree {
    /** The child nodes, in the order in which they were drawn. */
    children?: Array<Tree>;
    /** The name of the rule. It is empty for a string that stood among other items. */
    name?: string;
    record?: unknown;
    value?: unknown;
  }
}

export namespace Externals {
  /** What a studio's own program answered when it was asked for a level. */
  interface External {
    /** The program's `content`, or null if it gave none. */
    data?: unknown;
    /** The program's `image`, which is a PNG file in base64. */
    image?: string | null;
    /** The metrics that the program reported. Only the program can measure them again. */
    measured?: Record<string, number>;
    /** What the program was asked. */
    origin: Origin;
    /** The program's `tiles`, with a string for each row. */
    tiles?: Array<string>;
  }
  /** The request that an [`External`] level answers. */
  interface Origin {
    /** The values of the program's own parameters. */
    params?: Record<string, unknown>;
    /** The seed that the program got, which is the level's parameter `game_seed`. */
    seed: number;
    /** A hash of the tables that the program got, which is empty if it has none. */
    tables?: string;
    /** The program's version, which is empty if it gives none. */
    version?: string;
  }
}
