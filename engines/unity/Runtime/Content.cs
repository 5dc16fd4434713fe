// This file is generated from the JSON Schemas.

using System.Collections.Generic;
using System.Runtime.Serialization;
using Newtonsoft.Json;
using Newtonsoft.Json.Converters;
using Newtonsoft.Json.Linq;

namespace Levelwright.Dungeons
{
    /// <summary>An enemy that has no gun, and strikes. Each attribute is from 1 to 100, and more is always stronger.</summary>
    public sealed class Attributes
    {
        /// <summary>Higher attacks sooner: from 1 to 100, for a blow every 2 to 0.4 seconds.</summary>
        [JsonProperty("attack_cooldown")] public int AttackCooldown;
        /// <summary>From 1 to 100, for 1 to 10 damage a blow.</summary>
        [JsonProperty("damage")] public int Damage;
        /// <summary>From 1 to 100, for 10 to 80 health.</summary>
        [JsonProperty("health")] public int Health;
        /// <summary>From 1 to 100, for 1.5 to 6 tiles a second.</summary>
        [JsonProperty("velocity")] public int Velocity;
    }
    [JsonConverter(typeof(StringEnumConverter))]
    public enum Balance
    {
        [EnumMember(Value = "dps")] Dps,
        [EnumMember(Value = "effective")] Effective,
        [EnumMember(Value = "none")] None,
    }
    [JsonConverter(typeof(StringEnumConverter))]
    public enum Colour
    {
        [EnumMember(Value = "usual")] Usual,
        [EnumMember(Value = "red")] Red,
        [EnumMember(Value = "orange")] Orange,
        [EnumMember(Value = "yellow")] Yellow,
        [EnumMember(Value = "green")] Green,
        [EnumMember(Value = "teal")] Teal,
        [EnumMember(Value = "blue")] Blue,
        [EnumMember(Value = "purple")] Purple,
        [EnumMember(Value = "pink")] Pink,
        [EnumMember(Value = "grey")] Grey,
    }
    /// <summary>A door tile of a level that was built from a graph.</summary>
    public sealed class Door
    {
        /// <summary>The tile that the door stands on.</summary>
        [JsonProperty("at")] public List<int> At = new List<int>();
        /// <summary>The index of its link in the graph. The links within chains are numbered after the graph's own.</summary>
        [JsonProperty("link")] public int Link;
        /// <summary>The name of the key that opens it.</summary>
        [JsonProperty("lock")] public string Lock;
        /// <summary>The id of the room from which alone it opens.</summary>
        [JsonProperty("one_way_from")] public int? OneWayFrom;
        /// <summary>Whether it looks like wall until it is found.</summary>
        [JsonProperty("secret")] public bool Secret;
    }
    /// <summary>What an enemy leaves besides its gems.</summary>
    public sealed class Drops
    {
        /// <summary>The chance of each, in percent.</summary>
        [JsonProperty("chance")] public double Chance;
        /// <summary>Each is `health`, `ammo`, `chest`, `power_up`, or the name of one of the designer's own objects.</summary>
        [JsonProperty("things")] public List<string> Things = new List<string>();
    }
    /// <summary>A grid of tiles with everything that stands on it.</summary>
    public sealed class Dungeon
    {
        /// <summary>The factor on the enemies' health, speed and damage, and on the price of chests.</summary>
        [JsonProperty("difficulty")] public double Difficulty = 1.0;
        /// <summary>The door tiles of a level of the kind `flow`, with their locks and secrets.</summary>
        [JsonProperty("doors")] public List<Door> Doors = new List<Door>();
        /// <summary>The enemies that are there at the start.</summary>
        [JsonProperty("enemies")] public List<Enemy> Enemies = new List<Enemy>();
        /// <summary>Where the player starts.</summary>
        [JsonProperty("entrance")] public List<int> Entrance = new List<int>();
        /// <summary>Where the player wins.</summary>
        [JsonProperty("exit")] public List<int> Exit = new List<int>();
        /// <summary>The tag of the enemies that must be killed, if the goal is `kill_tagged`.</summary>
        [JsonProperty("goal_tag")] public string GoalTag;
        /// <summary>The graph that a level of the kind `flow` was built from.</summary>
        [JsonProperty("graph")] public Graph Graph;
        [JsonProperty("layout")] public LayoutFigures Layout;
        /// <summary>The objects, such as obstacles, chests, packs and nests.</summary>
        [JsonProperty("objects")] public List<Object> Objects = new List<Object>();
        /// <summary>Where the recipe put the designer's pieces. Their contents are also in `tiles`, `objects` and `enemies`.</summary>
        [JsonProperty("pieces")] public List<PlacedPiece> Pieces = new List<PlacedPiece>();
        /// <summary>The custom properties of the map that the level was imported from.</summary>
        [JsonProperty("properties")] public Dictionary<string, string> Properties = new Dictionary<string, string>();
        /// <summary>The regions of floor between doors. Only the kinds `rooms` and `flow` list them, and `flow` leaves out its corridors.</summary>
        [JsonProperty("rooms")] public List<Room> Rooms = new List<Room>();
        /// <summary>In the kind `flow`, the ids of the rooms along a shortest walk to the exit, by way of the keys that it needs.</summary>
        [JsonProperty("route")] public List<int> Route = new List<int>();
        /// <summary>How the dungeon is won, and how its enemies move.</summary>
        [JsonProperty("rules")] public PlayRules Rules = new PlayRules();
        /// <summary>Which rooms keep their doors shut until they are cleared.</summary>
        [JsonProperty("seal")] public Seal Seal;
        /// <summary>The grid of floor, walls and doors.</summary>
        [JsonProperty("tiles")] public List<string> Tiles = new List<string>();
    }
    /// <summary>What an object does to the player. Enemies are not affected.</summary>
    public sealed class Effect
    {
        /// <summary>How much it does, in the unit that `kind` gives.</summary>
        [JsonProperty("amount")] public double Amount;
        /// <summary>The seconds until it acts again. Damage with a delay of 0 is dealt only once.</summary>
        [JsonProperty("delay")] public double Delay;
        /// <summary>Whether the player cannot see it until it has acted. Only traps can be hidden.</summary>
        [JsonProperty("hidden")] public bool Hidden;
        /// <summary>What it does.</summary>
        [JsonProperty("kind")] public EffectKind Kind;
        /// <summary>The gems that each use costs. An object with a price is a shop's ware, and is used only when it is bought.</summary>
        [JsonProperty("price")] public int Price;
        /// <summary>How often it can heal, give ammo or upgrade.</summary>
        [JsonProperty("stock")] public int Stock;
    }
    [JsonConverter(typeof(StringEnumConverter))]
    public enum EffectKind
    {
        [EnumMember(Value = "none")] None,
        [EnumMember(Value = "damage")] Damage,
        [EnumMember(Value = "slow")] Slow,
        [EnumMember(Value = "heal")] Heal,
        [EnumMember(Value = "ammo")] Ammo,
        [EnumMember(Value = "upgrade")] Upgrade,
    }
    /// <summary>An enemy and where it starts.</summary>
    public sealed class Enemy
    {
        /// <summary>The tile that the enemy starts on.</summary>
        [JsonProperty("at")] public List<int> At = new List<int>();
        /// <summary>The attributes of an enemy from the pool, which has no gun and strikes at arm's length.</summary>
        [JsonProperty("attributes")] public Attributes Attributes;
        /// <summary>The enemy's gun, if it shoots.</summary>
        [JsonProperty("gun")] public Gun Gun;
        [JsonProperty("icon")] public Icon Icon;
        /// <summary>An id that is unique among the level's objects and enemies. Editing others never changes it.</summary>
        [JsonProperty("id")] public long Id;
        /// <summary>The designer's custom properties.</summary>
        [JsonProperty("properties")] public Dictionary<string, string> Properties = new Dictionary<string, string>();
        /// <summary>The id of the room that the enemy starts in, in a level that lists its rooms.</summary>
        [JsonProperty("room")] public int? Room;
        /// <summary>The name of the placement rule that put it here.</summary>
        [JsonProperty("rule")] public string Rule;
        /// <summary>The name of the enemy's row in the species table or the enemy pool.</summary>
        [JsonProperty("species")] public string Species = "";
        /// <summary>The enemy's stats, drawn from its species' ranges or computed from its `attributes`.</summary>
        [JsonProperty("stats")] public Stats Stats = new Stats();
        /// <summary>The factor on its health and damage that its placement rule gave it for its depth.</summary>
        [JsonProperty("strength")] public double Strength = 1;
        /// <summary>The enemy's blow, if its species strikes.</summary>
        [JsonProperty("strike")] public Strike Strike;
        /// <summary>What its species has besides stats and weapons, unless that is nothing. [`Enemy::traits`] gives it either way.</summary>
        [JsonProperty("traits")] public Traits Traits;
    }
    [JsonConverter(typeof(StringEnumConverter))]
    public enum Goal
    {
        [EnumMember(Value = "exit")] Exit,
        [EnumMember(Value = "kill_all")] KillAll,
        [EnumMember(Value = "kill_boss")] KillBoss,
        [EnumMember(Value = "kill_tagged")] KillTagged,
    }
    /// <summary>The plan of a floor. Every level that is built from it has exactly these rooms and links.</summary>
    public sealed class Graph
    {
        /// <summary>What is known of the keys. One that is not listed is kept for good.</summary>
        [JsonProperty("keys")] public List<KeyKind> Keys = new List<KeyKind>();
        /// <summary>The ways between them.</summary>
        [JsonProperty("links")] public List<Link> Links = new List<Link>();
        /// <summary>The rooms. The player starts in the one with the role `start`, or else in the first.</summary>
        [JsonProperty("rooms")] public List<Node> Rooms = new List<Node>();
    }
    /// <summary>A gun. Distances are in tiles, times in seconds and angles in degrees.</summary>
    public sealed class Gun
    {
        /// <summary>How damage is set. `dps`: the target is dealt if every bullet hits. `effective`: it is dealt at a distance, with misses counted. `none`: the damage is given.</summary>
        [JsonProperty("balance")] public Balance Balance;
        /// <summary>Where effective balance makes guns equal.</summary>
        [JsonProperty("balance_distance")] public double BalanceDistance;
        /// <summary>The blue in its bullets' colour.</summary>
        [JsonProperty("blue")] public double Blue;
        /// <summary>How fast its bullets fly.</summary>
        [JsonProperty("bullet_speed")] public double BulletSpeed;
        /// <summary>Bullets in each volley.</summary>
        [JsonProperty("bullets_per_shot")] public int BulletsPerShot;
        /// <summary>Whether a trigger pull fires several volleys for its one round.</summary>
        [JsonProperty("burst")] public bool Burst;
        /// <summary>The time between a burst's volleys.</summary>
        [JsonProperty("burst_delay")] public double BurstDelay;
        /// <summary>Volleys in a burst.</summary>
        [JsonProperty("burst_shots")] public int BurstShots;
        /// <summary>The damage of one bullet. Unless `balance` is `none`, it is worked out and not drawn.</summary>
        [JsonProperty("damage")] public double Damage;
        /// <summary>The wait after a trigger pull's last volley.</summary>
        [JsonProperty("fire_delay")] public double FireDelay;
        /// <summary>The green in its bullets' colour.</summary>
        [JsonProperty("green")] public double Green;
        /// <summary>Rounds between reloads. A trigger pull costs one.</summary>
        [JsonProperty("magazine")] public int Magazine;
        /// <summary>Describes its colour, its strongest trait and its pattern.</summary>
        [JsonProperty("name")] public string Name = "";
        /// <summary>The speed at which each volley pushes the shooter back. It fades within half a second.</summary>
        [JsonProperty("recoil")] public double Recoil;
        /// <summary>The red in its bullets' colour.</summary>
        [JsonProperty("red")] public double Red;
        /// <summary>How long a reload takes.</summary>
        [JsonProperty("reload_delay")] public double ReloadDelay;
        /// <summary>The most that a bullet strays to either side of the aim. A star strays as a whole.</summary>
        [JsonProperty("spread")] public double Spread;
        /// <summary>Whether a volley's bullets stand evenly on a growing circle that travels along the aim.</summary>
        [JsonProperty("star")] public bool Star;
        /// <summary>Whether the star turns as it flies.</summary>
        [JsonProperty("star_rotates")] public bool StarRotates;
        /// <summary>How fast a rotating star turns.</summary>
        [JsonProperty("star_rotation")] public double StarRotation;
        /// <summary>How fast the star's diameter grows.</summary>
        [JsonProperty("star_separation")] public double StarSeparation;
        /// <summary>The damage a second that a balanced gun deals in the long run, reloads included.</summary>
        [JsonProperty("target_dps")] public double TargetDps;
        /// <summary>How far bullets weave to each side. It needs a wave frequency too.</summary>
        [JsonProperty("wave_amplitude")] public double WaveAmplitude;
        /// <summary>How often bullets weave from side to side and back.</summary>
        [JsonProperty("wave_frequency")] public double WaveFrequency;
    }
    [JsonConverter(typeof(StringEnumConverter))]
    public enum Icon
    {
        [EnumMember(Value = "star")] Star,
        [EnumMember(Value = "torch")] Torch,
        [EnumMember(Value = "key")] Key,
        [EnumMember(Value = "flag")] Flag,
        [EnumMember(Value = "gem")] Gem,
        [EnumMember(Value = "potion")] Potion,
        [EnumMember(Value = "spikes")] Spikes,
        [EnumMember(Value = "pillar")] Pillar,
        [EnumMember(Value = "crate")] Crate,
        [EnumMember(Value = "chest")] Chest,
        [EnumMember(Value = "cross")] Cross,
        [EnumMember(Value = "bullets")] Bullets,
        [EnumMember(Value = "eggs")] Eggs,
        [EnumMember(Value = "arch")] Arch,
        [EnumMember(Value = "ladder")] Ladder,
        [EnumMember(Value = "dart")] Dart,
        [EnumMember(Value = "bat")] Bat,
        [EnumMember(Value = "eye")] Eye,
        [EnumMember(Value = "hat")] Hat,
        [EnumMember(Value = "skull")] Skull,
        [EnumMember(Value = "ghost")] Ghost,
        [EnumMember(Value = "spider")] Spider,
        [EnumMember(Value = "bolt")] Bolt,
        [EnumMember(Value = "bomb")] Bomb,
        [EnumMember(Value = "beam")] Beam,
        [EnumMember(Value = "hourglass")] Hourglass,
        [EnumMember(Value = "shield")] Shield,
        [EnumMember(Value = "tank")] Tank,
        [EnumMember(Value = "slime")] Slime,
        [EnumMember(Value = "turret")] Turret,
        [EnumMember(Value = "crown")] Crown,
        [EnumMember(Value = "stall")] Stall,
        [EnumMember(Value = "puddle")] Puddle,
        [EnumMember(Value = "padlock")] Padlock,
        [EnumMember(Value = "arrow_left")] ArrowLeft,
        [EnumMember(Value = "arrow_up")] ArrowUp,
        [EnumMember(Value = "arrow_right")] ArrowRight,
        [EnumMember(Value = "arrow_down")] ArrowDown,
        [EnumMember(Value = "sword")] Sword,
        [EnumMember(Value = "axe")] Axe,
        [EnumMember(Value = "helmet")] Helmet,
        [EnumMember(Value = "paw")] Paw,
        [EnumMember(Value = "club")] Club,
        [EnumMember(Value = "bow")] Bow,
        [EnumMember(Value = "wand")] Wand,
        [EnumMember(Value = "snowflake")] Snowflake,
        [EnumMember(Value = "crosshair")] Crosshair,
    }
    /// <summary>A kind of key.</summary>
    public sealed class KeyKind
    {
        /// <summary>Whether each such key opens only one door.</summary>
        [JsonProperty("consumed")] public bool Consumed = false;
        /// <summary>The name by which rooms give it and links ask for it.</summary>
        [JsonProperty("name")] public string Name = "";
    }
    /// <summary>The figures that an evolved layout is judged by. They depend on its cells and weights, not only on its tiles.</summary>
    public sealed class LayoutFigures
    {
        /// <summary>The mean distance between the centres of linked rooms, in cells.</summary>
        [JsonProperty("corridor_length")] public double CorridorLength;
        /// <summary>The longest of the shortest paths between two rooms, in cells.</summary>
        [JsonProperty("diameter")] public double Diameter;
        [JsonProperty("fitness")] public double Fitness;
        [JsonProperty("mean_degree")] public double MeanDegree;
        [JsonProperty("narrow_cells")] public int NarrowCells;
        [JsonProperty("tiny_rooms")] public int TinyRooms;
    }
    /// <summary>A door or a corridor between two rooms of a [`Graph`].</summary>
    public sealed class Link
    {
        /// <summary>The id of one room.</summary>
        [JsonProperty("from")] public string From = "";
        /// <summary>The name of the key that opens it.</summary>
        [JsonProperty("lock")] public string Lock;
        /// <summary>Whether it can be passed only from `from`.</summary>
        [JsonProperty("one_way")] public bool OneWay;
        /// <summary>Whether it looks like wall until it is found.</summary>
        [JsonProperty("secret")] public bool Secret;
        /// <summary>The id of the other.</summary>
        [JsonProperty("to")] public string To = "";
    }
    [JsonConverter(typeof(StringEnumConverter))]
    public enum Movement
    {
        [EnumMember(Value = "cycle")] Cycle,
        [EnumMember(Value = "chase")] Chase,
        [EnumMember(Value = "swarm")] Swarm,
    }
    /// <summary>A room of a [`Graph`], or a chain of them.</summary>
    public sealed class Node
    {
        /// <summary>Where the editor shows it. This changes no level.</summary>
        [JsonProperty("at")] public List<int> At;
        /// <summary>The chance that a level has it, from 0 to 1.</summary>
        [JsonProperty("chance")] public double Chance = 1;
        /// <summary>The number of rooms in its chain. Links enter the first, and leave the last, which also has the keys and the exit.</summary>
        [JsonProperty("count")] public JToken Count = 1;
        /// <summary>Whether it has the exit. If no room does, the furthest has it.</summary>
        [JsonProperty("exit")] public bool Exit;
        /// <summary>The names of the keys that lie in it.</summary>
        [JsonProperty("gives")] public List<string> Gives = new List<string>();
        /// <summary>Its name, which no other room of the graph has.</summary>
        [JsonProperty("id")] public string Id = "";
        /// <summary>The name of the piece that it is, whatever its role says.</summary>
        [JsonProperty("piece")] public string Piece;
        /// <summary>A row of the table of roles.</summary>
        [JsonProperty("role")] public string Role = "fight";
        /// <summary>The shape that it has, whatever its role says.</summary>
        [JsonProperty("shape")] public Shape? Shape;
    }
    /// <summary>A thing that stands on a floor tile.</summary>
    public sealed class Object
    {
        /// <summary>The tile that the object stands on.</summary>
        [JsonProperty("at")] public List<int> At = new List<int>();
        /// <summary>The colour in which it is drawn.</summary>
        [JsonProperty("colour")] public Colour Colour;
        /// <summary>What it does to the player, if it is one of the designer's own kinds.</summary>
        [JsonProperty("effect")] public Effect Effect;
        /// <summary>The object's icon, which only the designer's own kinds have.</summary>
        [JsonProperty("icon")] public Icon? Icon;
        /// <summary>An id that is unique among the level's objects and enemies. Editing others never changes it.</summary>
        [JsonProperty("id")] public long Id = 0;
        /// <summary>The name of the key that it is. Its kind is then `key`.</summary>
        [JsonProperty("key")] public string Key;
        /// <summary>The kind of object.</summary>
        [JsonProperty("kind")] public string Kind = "";
        /// <summary>The designer's custom properties.</summary>
        [JsonProperty("properties")] public Dictionary<string, string> Properties = new Dictionary<string, string>();
        /// <summary>The name of the placement rule that put it here.</summary>
        [JsonProperty("rule")] public string Rule;
    }
    /// <summary>The factors on an enemy's stats once its health has fallen below a share.</summary>
    public sealed class Phase
    {
        /// <summary>The factor on its damage.</summary>
        [JsonProperty("damage")] public double Damage;
        /// <summary>The percentage of its health below which it changes.</summary>
        [JsonProperty("health")] public double Health;
        /// <summary>The factor on how often it shoots, strikes and summons.</summary>
        [JsonProperty("rate")] public double Rate;
        /// <summary>The factor on its move speed.</summary>
        [JsonProperty("speed")] public double Speed;
    }
    /// <summary>A copy of a piece, such as a shop or a boss room, and the box round it.</summary>
    public sealed class PlacedPiece
    {
        /// <summary>The top left tile of the box.</summary>
        [JsonProperty("at")] public List<int> At = new List<int>();
        /// <summary>The height of the box, in tiles.</summary>
        [JsonProperty("height")] public int Height;
        /// <summary>Whether this copy was mirrored from left to right.</summary>
        [JsonProperty("mirrored")] public bool Mirrored;
        /// <summary>The piece's name.</summary>
        [JsonProperty("name")] public string Name = "";
        /// <summary>The quarter turns clockwise that this copy was given, after any mirroring.</summary>
        [JsonProperty("turns")] public int Turns;
        /// <summary>The width of the box, in tiles.</summary>
        [JsonProperty("width")] public int Width;
    }
    /// <summary>How a dungeon is played.</summary>
    public sealed class PlayRules
    {
        /// <summary>The fitness that a swarm's remembered bests lose in a second. At 0 it never forgets.</summary>
        [JsonProperty("decay")] public double Decay = 50.0;
        /// <summary>The chance that a kill drops a power-up: more bullets, less spread, faster fire or larger bullets.</summary>
        [JsonProperty("drop_chance")] public double DropChance = 0.0;
        /// <summary>How the level is won: by reaching the `exit`, or by killing every enemy (`kill_all`), those with the tag `boss` (`kill_boss`), or those with the Arena table's goal tag (`kill_tagged`).</summary>
        [JsonProperty("goal")] public Goal Goal = Goal.Exit;
        /// <summary>An enemy that sees the player heads for where the player will be this much later. At 0 a swarm knows only where its own members have been, as in the paper.</summary>
        [JsonProperty("lead")] public double Lead = 0.0;
        /// <summary>How enemies move. `cycle`: each by its own stats. `chase`: by the shortest open way to the player. `swarm`: as particles that search by sight and sound, and share what they find.</summary>
        [JsonProperty("movement")] public Movement Movement = Movement.Cycle;
    }
    /// <summary>A room, and the threat of the enemies that start in it.</summary>
    public sealed class Room
    {
        /// <summary>A floor tile near its middle.</summary>
        [JsonProperty("at")] public List<int> At;
        /// <summary>The fewest links from the start, with every door open.</summary>
        [JsonProperty("depth")] public int? Depth;
        /// <summary>The room's number, from 1. It follows the graph, or else the reading order of the rooms' first tiles.</summary>
        [JsonProperty("id")] public long Id;
        /// <summary>The id of the graph's room that it stands for.</summary>
        [JsonProperty("node")] public string Node;
        /// <summary>Its place in that room's chain, from 1.</summary>
        [JsonProperty("nth")] public int Nth = 1;
        /// <summary>The designer's custom properties of its role.</summary>
        [JsonProperty("properties")] public Dictionary<string, string> Properties = new Dictionary<string, string>();
        /// <summary>The name of its row in the table of roles.</summary>
        [JsonProperty("role")] public string Role;
        /// <summary>Whether its role shuts its doors until the enemies in it are dead.</summary>
        [JsonProperty("seals")] public bool Seals;
        /// <summary>The sum of the threats of the room's enemies.</summary>
        [JsonProperty("threat")] public double Threat = 0.0;
        /// <summary>The threat that the room should have. The entrance's room has none.</summary>
        [JsonProperty("threshold")] public double? Threshold;
        /// <summary>The room's floor tiles, in reading order.</summary>
        [JsonProperty("tiles")] public List<List<int>> Tiles = new List<List<int>>();
    }
    [JsonConverter(typeof(StringEnumConverter))]
    public enum Seal
    {
        [EnumMember(Value = "none")] None,
        [EnumMember(Value = "boss")] Boss,
        [EnumMember(Value = "fights")] Fights,
    }
    [JsonConverter(typeof(StringEnumConverter))]
    public enum Shape
    {
        [EnumMember(Value = "hall")] Hall,
        [EnumMember(Value = "pillared")] Pillared,
        [EnumMember(Value = "cross")] Cross,
        [EnumMember(Value = "round")] Round,
        [EnumMember(Value = "cave")] Cave,
    }
    /// <summary>What an enemy's controller is driven by, before the dungeon's difficulty scales its health and speed. Distances are in tiles and times in seconds.</summary>
    public sealed class Stats
    {
        /// <summary>The chance that it leads a moving player. At 1 it also aims true, and at 0 up to 30° off.</summary>
        [JsonProperty("accuracy")] public double Accuracy;
        /// <summary>It closes to this distance, and backs off inside it.</summary>
        [JsonProperty("approach_distance")] public double ApproachDistance;
        /// <summary>With the player in sight, it chooses whether to strafe this often.</summary>
        [JsonProperty("attack_cycle")] public double AttackCycle;
        /// <summary>It fires at a player who is this near.</summary>
        [JsonProperty("attack_distance")] public double AttackDistance;
        /// <summary>If it does not stand still, the chance that it seeks the player's last known place and does not wander.</summary>
        [JsonProperty("find_player_preference")] public double FindPlayerPreference;
        /// <summary>Below this percentage of its health it runs from the player and fetches health packs.</summary>
        [JsonProperty("flee_health")] public double FleeHealth;
        /// <summary>The damage that kills it.</summary>
        [JsonProperty("health")] public double Health;
        /// <summary>With no player in sight, it chooses what to do this often.</summary>
        [JsonProperty("idle_cycle")] public double IdleCycle;
        /// <summary>How fast it moves.</summary>
        [JsonProperty("move_speed")] public double MoveSpeed;
        /// <summary>The gems that it drops.</summary>
        [JsonProperty("reward")] public int Reward;
        /// <summary>The chance that it stands still for an idle cycle.</summary>
        [JsonProperty("stand_still_preference")] public double StandStillPreference;
        /// <summary>The chance that it strafes, left or right, for an attack cycle.</summary>
        [JsonProperty("strafe_preference")] public double StrafePreference;
        /// <summary>How it strafes: from heading at the player (0) to circling them (1).</summary>
        [JsonProperty("strafe_strength")] public double StrafeStrength;
        /// <summary>How far it sees.</summary>
        [JsonProperty("vision")] public double Vision;
    }
    /// <summary>A blow at close range.</summary>
    public sealed class Strike
    {
        /// <summary>The health that one blow takes.</summary>
        [JsonProperty("damage")] public double Damage;
        /// <summary>The seconds of rest after a blow.</summary>
        [JsonProperty("delay")] public double Delay;
        /// <summary>The tiles from the edge of the enemy's body to the player's centre within which a blow lands.</summary>
        [JsonProperty("reach")] public double Reach;
        /// <summary>The seconds for which the enemy stands still before a blow.</summary>
        [JsonProperty("wind_up")] public double WindUp;
    }
    /// <summary>How an enemy calls up others while it sees the player.</summary>
    public sealed class Summons
    {
        /// <summary>How many come at a time.</summary>
        [JsonProperty("count")] public int Count;
        /// <summary>The seconds from one summoning to the next.</summary>
        [JsonProperty("delay")] public double Delay;
        /// <summary>The most of them that are alive at once.</summary>
        [JsonProperty("limit")] public int Limit;
        /// <summary>The names of the species, of which each is as likely.</summary>
        [JsonProperty("species")] public List<string> Species = new List<string>();
    }
    /// <summary>What all the enemies of a species have in common.</summary>
    public sealed class Traits
    {
        /// <summary>The colour in which it is drawn.</summary>
        [JsonProperty("colour")] public Colour Colour;
        /// <summary>What it leaves when it dies.</summary>
        [JsonProperty("drops")] public Drops Drops;
        /// <summary>How it changes when it is hurt.</summary>
        [JsonProperty("phase")] public Phase Phase;
        /// <summary>The seconds for which it takes aim before each pull of the trigger.</summary>
        [JsonProperty("shot_wind_up")] public double ShotWindUp = 0.0;
        /// <summary>The width of its body, in tiles.</summary>
        [JsonProperty("size")] public double Size = 0.64;
        /// <summary>Whether it never leaves its tile.</summary>
        [JsonProperty("stands_still")] public bool StandsStill = false;
        /// <summary>Whom it summons.</summary>
        [JsonProperty("summons")] public Summons Summons;
        /// <summary>The designer's words for it, such as `boss`.</summary>
        [JsonProperty("tags")] public List<string> Tags = new List<string>();
    }
}

namespace Levelwright.Guns
{
    [JsonConverter(typeof(StringEnumConverter))]
    public enum Balance
    {
        [EnumMember(Value = "dps")] Dps,
        [EnumMember(Value = "effective")] Effective,
        [EnumMember(Value = "none")] None,
    }
    /// <summary>A gun. Distances are in tiles, times in seconds and angles in degrees.</summary>
    public sealed class Gun
    {
        /// <summary>How damage is set. `dps`: the target is dealt if every bullet hits. `effective`: it is dealt at a distance, with misses counted. `none`: the damage is given.</summary>
        [JsonProperty("balance")] public Balance Balance;
        /// <summary>Where effective balance makes guns equal.</summary>
        [JsonProperty("balance_distance")] public double BalanceDistance;
        /// <summary>The blue in its bullets' colour.</summary>
        [JsonProperty("blue")] public double Blue;
        /// <summary>How fast its bullets fly.</summary>
        [JsonProperty("bullet_speed")] public double BulletSpeed;
        /// <summary>Bullets in each volley.</summary>
        [JsonProperty("bullets_per_shot")] public int BulletsPerShot;
        /// <summary>Whether a trigger pull fires several volleys for its one round.</summary>
        [JsonProperty("burst")] public bool Burst;
        /// <summary>The time between a burst's volleys.</summary>
        [JsonProperty("burst_delay")] public double BurstDelay;
        /// <summary>Volleys in a burst.</summary>
        [JsonProperty("burst_shots")] public int BurstShots;
        /// <summary>The damage of one bullet. Unless `balance` is `none`, it is worked out and not drawn.</summary>
        [JsonProperty("damage")] public double Damage;
        /// <summary>The wait after a trigger pull's last volley.</summary>
        [JsonProperty("fire_delay")] public double FireDelay;
        /// <summary>The green in its bullets' colour.</summary>
        [JsonProperty("green")] public double Green;
        /// <summary>Rounds between reloads. A trigger pull costs one.</summary>
        [JsonProperty("magazine")] public int Magazine;
        /// <summary>Describes its colour, its strongest trait and its pattern.</summary>
        [JsonProperty("name")] public string Name = "";
        /// <summary>The speed at which each volley pushes the shooter back. It fades within half a second.</summary>
        [JsonProperty("recoil")] public double Recoil;
        /// <summary>The red in its bullets' colour.</summary>
        [JsonProperty("red")] public double Red;
        /// <summary>How long a reload takes.</summary>
        [JsonProperty("reload_delay")] public double ReloadDelay;
        /// <summary>The most that a bullet strays to either side of the aim. A star strays as a whole.</summary>
        [JsonProperty("spread")] public double Spread;
        /// <summary>Whether a volley's bullets stand evenly on a growing circle that travels along the aim.</summary>
        [JsonProperty("star")] public bool Star;
        /// <summary>Whether the star turns as it flies.</summary>
        [JsonProperty("star_rotates")] public bool StarRotates;
        /// <summary>How fast a rotating star turns.</summary>
        [JsonProperty("star_rotation")] public double StarRotation;
        /// <summary>How fast the star's diameter grows.</summary>
        [JsonProperty("star_separation")] public double StarSeparation;
        /// <summary>The damage a second that a balanced gun deals in the long run, reloads included.</summary>
        [JsonProperty("target_dps")] public double TargetDps;
        /// <summary>How far bullets weave to each side. It needs a wave frequency too.</summary>
        [JsonProperty("wave_amplitude")] public double WaveAmplitude;
        /// <summary>How often bullets weave from side to side and back.</summary>
        [JsonProperty("wave_frequency")] public double WaveFrequency;
    }
}

namespace Levelwright.Platformers
{
    /// <summary>The character that a level was verified for. Lengths are in metres, and times in seconds. It runs at `run_speed` or less in any direction, on the ground and in the air, and turns at once.</summary>
    public sealed class Character
    {
        /// <summary>The number of extra jumps that the character can make before it lands.</summary>
        [JsonProperty("air_jumps")] public int AirJumps;
        /// <summary>How long the character can still jump after it runs off an edge.</summary>
        [JsonProperty("coyote_time")] public double CoyoteTime;
        /// <summary>The factor on gravity while the character falls.</summary>
        [JsonProperty("fall_gravity")] public double FallGravity;
        /// <summary>The downward acceleration while the character rises.</summary>
        [JsonProperty("gravity")] public double Gravity;
        /// <summary>The character's height, from its feet to the top of its head.</summary>
        [JsonProperty("height")] public double Height;
        /// <summary>How long before landing a press of the jump button still counts.</summary>
        [JsonProperty("jump_buffer")] public double JumpBuffer;
        /// <summary>The upward speed at the start of each jump.</summary>
        [JsonProperty("jump_speed")] public double JumpSpeed;
        /// <summary>The character dies when it is further than this below where it last stood.</summary>
        [JsonProperty("max_drop")] public double MaxDrop;
        /// <summary>The radius of the character, which is an upright cylinder.</summary>
        [JsonProperty("radius")] public double Radius;
        /// <summary>The greatest horizontal speed.</summary>
        [JsonProperty("run_speed")] public double RunSpeed;
    }
    /// <summary>A row of the `footprints` table, centred on the mean of a platform's corners.</summary>
    public sealed class Footprint
    {
        /// <summary>The footprint's rotation, in degrees from +x towards +z. At 0 its width lies along x.</summary>
        [JsonProperty("facing")] public double Facing;
        /// <summary>The name of the row in the `footprints` table.</summary>
        [JsonProperty("name")] public string Name = "";
    }
    /// <summary>Where to head from a platform, for a player with the keys that the shortest way there gives.</summary>
    public sealed class Guidance
    {
        /// <summary>Where a camera can stand, as `[x, y, z]`.</summary>
        [JsonProperty("camera")] public List<double> Camera = new List<double>();
        /// <summary>The point to aim the camera at. A field of view of 60° then shows both this platform and the target.</summary>
        [JsonProperty("look_at")] public List<double> LookAt = new List<double>();
        /// <summary>What the player should head for next.</summary>
        [JsonProperty("objective")] public Objective Objective;
        /// <summary>The index of the platform that holds the objective.</summary>
        [JsonProperty("target")] public int Target;
    }
    /// <summary>A jump or a teleport from one platform to another.</summary>
    public sealed class Link
    {
        /// <summary>Whether the jump is tighter than the margin allows. The route never uses such a link.</summary>
        [JsonProperty("expert")] public bool Expert;
        /// <summary>The index of the platform where the link starts.</summary>
        [JsonProperty("from")] public int From;
        /// <summary>The key that a teleport needs, as an index into [`Platformer::keys`].</summary>
        [JsonProperty("key")] public int? Key;
        /// <summary>Whether the link is a jump or a teleport.</summary>
        [JsonProperty("kind")] public LinkKind Kind;
        /// <summary>The gap divided by the character's reach, to four decimals. A teleport has 0.</summary>
        [JsonProperty("tightness")] public double Tightness = 0.0;
        /// <summary>The index of the platform where the link ends.</summary>
        [JsonProperty("to")] public int To;
    }
    [JsonConverter(typeof(StringEnumConverter))]
    public enum LinkKind
    {
        [EnumMember(Value = "jump")] Jump,
        [EnumMember(Value = "teleport")] Teleport,
    }
    [JsonConverter(typeof(StringEnumConverter))]
    public enum Objective
    {
        [EnumMember(Value = "key")] Key,
        [EnumMember(Value = "teleporter")] Teleporter,
        [EnumMember(Value = "goal")] Goal,
    }
    /// <summary>A platform, which is a convex slab.</summary>
    public sealed class Platform
    {
        /// <summary>The number of the side path that the platform belongs to, from 1. The main path is 0.</summary>
        [JsonProperty("branch")] public int Branch;
        /// <summary>The piece of the designer's art kit that the platform was made from.</summary>
        [JsonProperty("footprint")] public Footprint Footprint;
        /// <summary>An identifier that, unlike the platform's index, stays the same when others are added or deleted.</summary>
        [JsonProperty("id")] public long Id;
        /// <summary>How the platform behaves.</summary>
        [JsonProperty("kind")] public PlatformKind Kind;
        /// <summary>The platform's corners as `[x, z]`, in its rest position.</summary>
        [JsonProperty("outline")] public List<List<double>> Outline = new List<List<double>>();
        /// <summary>The seconds of its period that a moving platform waits at each end. In between its speed is even.</summary>
        [JsonProperty("pause")] public double? Pause;
        /// <summary>The seconds that a moving platform takes there and back, or that a rotating one takes to turn once, from +x towards +z, about the mean of its corners.</summary>
        [JsonProperty("period")] public double? Period;
        /// <summary>The designer's custom properties.</summary>
        [JsonProperty("properties")] public Dictionary<string, string> Properties = new Dictionary<string, string>();
        /// <summary>A hidden platform is always solid, and shows while the player is within this distance of its outline.</summary>
        [JsonProperty("reveal_distance")] public double? RevealDistance;
        /// <summary>Whether a moving platform begins with the wait at its far end, and not the one where it is at rest.</summary>
        [JsonProperty("starts_far")] public bool StartsFar;
        /// <summary>How far the platform extends below its surface.</summary>
        [JsonProperty("thickness")] public double Thickness;
        /// <summary>The height of the platform's surface.</summary>
        [JsonProperty("top")] public double Top;
        /// <summary>For a moving platform: the offset `[x, y, z]` to its far end.</summary>
        [JsonProperty("travel")] public List<double> Travel;
    }
    [JsonConverter(typeof(StringEnumConverter))]
    public enum PlatformKind
    {
        [EnumMember(Value = "static")] Static,
        [EnumMember(Value = "moving")] Moving,
        [EnumMember(Value = "rotating")] Rotating,
        [EnumMember(Value = "hidden")] Hidden,
        [EnumMember(Value = "checkpoint")] Checkpoint,
        [EnumMember(Value = "teleporter")] Teleporter,
        [EnumMember(Value = "goal")] Goal,
    }
    /// <summary>Platforms and the links between them. Other fields refer to a platform by its index in `platforms`.</summary>
    public sealed class Platformer
    {
        /// <summary>The character that the links were computed for.</summary>
        [JsonProperty("character")] public Character Character = new Character();
        /// <summary>The platform that ends the level when the player lands on it.</summary>
        [JsonProperty("goal")] public int Goal;
        /// <summary>The guidance for each platform, in the order of `platforms`.</summary>
        [JsonProperty("guidance")] public List<Guidance> Guidance = new List<Guidance>();
        /// <summary>The platform that each key lies on. The player takes the key by landing there, and never loses it.</summary>
        [JsonProperty("keys")] public List<int> Keys = new List<int>();
        /// <summary>Every jump and teleport from one platform to another.</summary>
        [JsonProperty("links")] public List<Link> Links = new List<Link>();
        /// <summary>The share of the reach that is left as room for error.</summary>
        [JsonProperty("margin")] public double Margin;
        /// <summary>The level's platforms, of which there are at least two.</summary>
        [JsonProperty("platforms")] public List<Platform> Platforms = new List<Platform>();
        /// <summary>The platforms that hold a reward.</summary>
        [JsonProperty("rewards")] public List<int> Rewards = new List<int>();
        /// <summary>The shortest sequence of platforms from start to goal, by links within the margin. It is empty if none exists.</summary>
        [JsonProperty("route")] public List<int> Route = new List<int>();
        /// <summary>The platform where the player begins, and respawns until a checkpoint is touched.</summary>
        [JsonProperty("start")] public int Start;
        /// <summary>Checkpoints that can be reached, and from which the goal is lost however often the player respawns.</summary>
        [JsonProperty("stranded")] public List<int> Stranded = new List<int>();
        /// <summary>The pairs of teleporter platforms.</summary>
        [JsonProperty("teleporters")] public List<Teleporter> Teleporters = new List<Teleporter>();
    }
    /// <summary>Two platforms that the player can pass between, both ways.</summary>
    public sealed class Teleporter
    {
        /// <summary>The indices of the two platforms.</summary>
        [JsonProperty("ends")] public List<int> Ends = new List<int>();
        /// <summary>The key that unlocks the teleporter, as an index into [`Platformer::keys`].</summary>
        [JsonProperty("key")] public int? Key;
    }
}

namespace Levelwright.Waves
{
    [JsonConverter(typeof(StringEnumConverter))]
    public enum Armour
    {
        [EnumMember(Value = "none")] None,
        [EnumMember(Value = "physical")] Physical,
        [EnumMember(Value = "electric")] Electric,
    }
    /// <summary>A further lane. If its path starts on an earlier lane it splits from that one, and if it ends on one it merges.</summary>
    public sealed class Branch
    {
        /// <summary>Whether the path ends at an exit of its own. Otherwise it must end on an earlier lane.</summary>
        [JsonProperty("exit")] public bool Exit;
        /// <summary>The corners of the road that is this lane's own.</summary>
        [JsonProperty("path")] public List<List<double>> Path = new List<List<double>>();
    }
    [JsonConverter(typeof(StringEnumConverter))]
    public enum Colour
    {
        [EnumMember(Value = "usual")] Usual,
        [EnumMember(Value = "red")] Red,
        [EnumMember(Value = "orange")] Orange,
        [EnumMember(Value = "yellow")] Yellow,
        [EnumMember(Value = "green")] Green,
        [EnumMember(Value = "teal")] Teal,
        [EnumMember(Value = "blue")] Blue,
        [EnumMember(Value = "purple")] Purple,
        [EnumMember(Value = "pink")] Pink,
        [EnumMember(Value = "grey")] Grey,
    }
    /// <summary>The rules for what a wave is made of.</summary>
    public sealed class Composition
    {
        /// <summary>Every wave whose number is a multiple of this has a boss, and a breather follows it. Its budget is raised if it must be.</summary>
        [JsonProperty("boss_every")] public int BossEvery = 0;
        /// <summary>A breather's budget is at most this share of that of the wave before the boss.</summary>
        [JsonProperty("breather_budget")] public double BreatherBudget = 70.0;
        /// <summary>A breather's target is at least this far below the boss wave's.</summary>
        [JsonProperty("breather_drop")] public double BreatherDrop = 10.0;
        /// <summary>New units are shown one at a time, at least this many waves apart. With this off, each is for sale from its first wave.</summary>
        [JsonProperty("debut_gap")] public int DebutGap = 0;
        /// <summary>The share of a wave that a new unit gets when it is first shown. It waits until that share pays for one.</summary>
        [JsonProperty("debut_share")] public double DebutShare = 30.0;
        /// <summary>The units take turns to get at least this share of an ordinary wave, so that none is forgotten.</summary>
        [JsonProperty("feature_share")] public double FeatureShare = 0.0;
        /// <summary>The most waves in a row that one unit may lead. A wave's lead is the unit on which it spends most.</summary>
        [JsonProperty("max_lead")] public int MaxLead = 0;
        /// <summary>The most that one type of unit may take of a wave's spending.</summary>
        [JsonProperty("max_share")] public double MaxShare = 100.0;
        /// <summary>The most types of unit in a wave.</summary>
        [JsonProperty("max_types")] public int MaxTypes = 0;
    }
    /// <summary>How a wave is chosen.</summary>
    public sealed class Direction
    {
        /// <summary>A life lost counts like missing the target by this much.</summary>
        [JsonProperty("leak_penalty")] public double LeakPenalty;
        /// <summary>To meet its target, the director may make the spacing this many times longer or shorter. At 1 it may not.</summary>
        [JsonProperty("leeway")] public double Leeway = 1;
        /// <summary>Waves as hard as possible, or waves that follow the target: in the share of the lane that they cover, or in lives lost so far.</summary>
        [JsonProperty("objective")] public Objective Objective;
        /// <summary>Which units set out first. `mixed` spreads each type through the wave.</summary>
        [JsonProperty("order")] public SpawnOrder Order;
        /// <summary>The most waves that the director simulates before it keeps the closest.</summary>
        [JsonProperty("proposals")] public int Proposals;
        /// <summary>The time between one unit and the next.</summary>
        [JsonProperty("spacing")] public double Spacing;
        /// <summary>Who sets the priorities: the trained network, or as a baseline equal or random ones.</summary>
        [JsonProperty("strategy")] public Strategy Strategy;
        /// <summary>How much chance is mixed into the director's priorities, so that waves differ more.</summary>
        [JsonProperty("surprise")] public double Surprise;
        /// <summary>In a line, every unit follows the last at the same spacing. In groups, cheap units come thick and dear ones apart, with a pause between groups.</summary>
        [JsonProperty("timing")] public Timing Timing;
        /// <summary>It stops at a proposal that is this close to the target.</summary>
        [JsonProperty("tolerance")] public double Tolerance;
    }
    /// <summary>Units of one type that enter one lane at a steady interval.</summary>
    public sealed class Group
    {
        /// <summary>The number of units.</summary>
        [JsonProperty("count")] public int Count;
        /// <summary>The seconds between one unit and the next.</summary>
        [JsonProperty("interval")] public double Interval = 1.0;
        /// <summary>The number of the lane, counting from 1.</summary>
        [JsonProperty("lane")] public int Lane = 1;
        /// <summary>Whether the designer pinned this group, in a wave whose other groups the director chose.</summary>
        [JsonProperty("pinned")] public bool Pinned;
        /// <summary>The time at which the first unit enters, in seconds from the start of the wave.</summary>
        [JsonProperty("start")] public double Start = 0.0;
        /// <summary>The name of a [`Unit`](crate::Unit).</summary>
        [JsonProperty("unit")] public string Unit = "";
    }
    [JsonConverter(typeof(StringEnumConverter))]
    public enum Hits
    {
        [EnumMember(Value = "both")] Both,
        [EnumMember(Value = "ground")] Ground,
        [EnumMember(Value = "air")] Air,
    }
    /// <summary>The paths that units walk and the slots where towers stand. A position is `[x, y]` in tiles, and y goes down.</summary>
    public sealed class Lane
    {
        /// <summary>The further lanes, from lane 2 on, as they were drawn. [`Lane::routes`] gives each from entrance to exit.</summary>
        [JsonProperty("branches")] public List<Branch> Branches = new List<Branch>();
        /// <summary>The corners of the first lane's path, from the entrance to the exit.</summary>
        [JsonProperty("path")] public List<List<double>> Path = new List<List<double>>();
        /// <summary>The positions where towers can stand. If a recipe leaves this empty, its rules space slots along the path.</summary>
        [JsonProperty("slots")] public List<List<double>> Slots = new List<List<double>>();
    }
    [JsonConverter(typeof(StringEnumConverter))]
    public enum Objective
    {
        [EnumMember(Value = "hardest")] Hardest,
        [EnumMember(Value = "completion")] Completion,
        [EnumMember(Value = "lives")] Lives,
    }
    /// <summary>A wave's result against the reference defender, with other random rolls than the director's own simulation had.</summary>
    public sealed class Outcome
    {
        /// <summary>The towers that the defender built, upgraded or replaced just before the wave.</summary>
        [JsonProperty("builds")] public List<Placed> Builds = new List<Placed>();
        /// <summary>The mean percentage of the lane that the wave's spawns covered.</summary>
        [JsonProperty("completion")] public double Completion;
        /// <summary>The money that the defender earned in the wave.</summary>
        [JsonProperty("earned")] public long Earned;
        /// <summary>The number of units that reached the exit.</summary>
        [JsonProperty("leaks")] public int Leaks;
        /// <summary>The lives that those units took, if that is not one for each.</summary>
        [JsonProperty("lives_lost")] public int? LivesLost;
        /// <summary>The money that the defender had after the wave.</summary>
        [JsonProperty("money")] public long Money;
    }
    /// <summary>A tower in a slot.</summary>
    public sealed class Placed
    {
        /// <summary>An index into [`Lane::slots`](crate::Lane::slots).</summary>
        [JsonProperty("slot")] public int Slot;
        /// <summary>The name of a [`Tower`](crate::Tower).</summary>
        [JsonProperty("tower")] public string Tower = "";
        /// <summary>The number of upgrades that the tower has had.</summary>
        [JsonProperty("upgrades")] public int Upgrades = 0;
    }
    [JsonConverter(typeof(StringEnumConverter))]
    public enum Role
    {
        [EnumMember(Value = "ordinary")] Ordinary,
        [EnumMember(Value = "debut")] Debut,
        [EnumMember(Value = "theme")] Theme,
        [EnumMember(Value = "boss")] Boss,
        [EnumMember(Value = "breather")] Breather,
    }
    /// <summary>The rules that a schedule was simulated under.</summary>
    public sealed class Rules
    {
        /// <summary>The share of damage of its own type that armour stops.</summary>
        [JsonProperty("armour")] public double Armour;
        /// <summary>A kill pays this many times the unit's bounty.</summary>
        [JsonProperty("bounty")] public double Bounty;
        /// <summary>How much more a kill pays with each wave.</summary>
        [JsonProperty("bounty_growth")] public double BountyGrowth;
        /// <summary>Whether a growth is a share of what the wave before had. Otherwise it is a share of what the first had.</summary>
        [JsonProperty("compounds")] public bool Compounds;
        /// <summary>How much more health, shield and healing the units have with each wave.</summary>
        [JsonProperty("health_growth")] public double HealthGrowth;
        /// <summary>Each unit that reaches the exit takes as many of them as its row says.</summary>
        [JsonProperty("lives")] public int Lives;
        /// <summary>The share of its cost that selling a tower gives back.</summary>
        [JsonProperty("refund")] public double Refund;
        /// <summary>How far those slots are from the path.</summary>
        [JsonProperty("slot_offset")] public double SlotOffset;
        /// <summary>How many tower slots stand along the lane, on alternate sides, until you move, add or delete one.</summary>
        [JsonProperty("slots")] public int Slots;
        /// <summary>What a defender can spend before the first wave.</summary>
        [JsonProperty("starting_money")] public int StartingMoney;
        /// <summary>The steps of the simulation in a second.</summary>
        [JsonProperty("ticks_per_second")] public int TicksPerSecond;
        /// <summary>What each wave pays, whatever was killed.</summary>
        [JsonProperty("wave_income")] public int WaveIncome;
    }
    /// <summary>The waves of a tower-defence game, with the tables, lane and rules that they were simulated under.</summary>
    public sealed class Schedule
    {
        /// <summary>The rules within which the director chose.</summary>
        [JsonProperty("composition")] public Composition Composition = new Composition();
        /// <summary>The director's settings, with which it answers a player's towers as it answered the reference defender's.</summary>
        [JsonProperty("direction")] public Direction Direction = new Direction();
        /// <summary>The wave, counting from 1, by which every bot defender had lost. It is `None` if a bot survived every wave.</summary>
        [JsonProperty("fatal_wave")] public int? FatalWave;
        /// <summary>The paths and the tower slots.</summary>
        [JsonProperty("lane")] public Lane Lane = new Lane();
        /// <summary>The corners of each lane from its entrance to its exit, as [`Lane::routes`] gives them. With only one lane this is empty.</summary>
        [JsonProperty("routes")] public List<List<List<double>>> Routes = new List<List<List<double>>>();
        /// <summary>The rules for lives, money and time.</summary>
        [JsonProperty("rules")] public Rules Rules = new Rules();
        /// <summary>The subwave table. A wave's spawns list the members of a subwave one by one.</summary>
        [JsonProperty("subwaves")] public List<Subwave> Subwaves = new List<Subwave>();
        /// <summary>The table of themes.</summary>
        [JsonProperty("themes")] public List<Theme> Themes = new List<Theme>();
        /// <summary>The tower table.</summary>
        [JsonProperty("towers")] public List<Tower> Towers = new List<Tower>();
        /// <summary>The unit table.</summary>
        [JsonProperty("units")] public List<Unit> Units = new List<Unit>();
        /// <summary>The upgrade table.</summary>
        [JsonProperty("upgrades")] public List<Upgrade> Upgrades = new List<Upgrade>();
        /// <summary>The waves, in the order in which they are played.</summary>
        [JsonProperty("waves")] public List<Wave> Waves = new List<Wave>();
    }
    /// <summary>A unit that enters a lane.</summary>
    public sealed class Spawn
    {
        /// <summary>The number of the lane, counting from 1.</summary>
        [JsonProperty("lane")] public int Lane = 1;
        /// <summary>The time at which the unit enters, in seconds from the start of its wave.</summary>
        [JsonProperty("time")] public double Time;
        /// <summary>The name of a [`Unit`].</summary>
        [JsonProperty("unit")] public string Unit = "";
    }
    [JsonConverter(typeof(StringEnumConverter))]
    public enum SpawnOrder
    {
        [EnumMember(Value = "dearest")] Dearest,
        [EnumMember(Value = "cheapest")] Cheapest,
        [EnumMember(Value = "mixed")] Mixed,
    }
    [JsonConverter(typeof(StringEnumConverter))]
    public enum Strategy
    {
        [EnumMember(Value = "neat")] Neat,
        [EnumMember(Value = "even")] Even,
        [EnumMember(Value = "random")] Random,
    }
    /// <summary>Units with a timing of their own, which the director buys like one unit.</summary>
    public sealed class Subwave
    {
        /// <summary>As the designer wrote them.</summary>
        [JsonProperty("members")] public string Members = "";
        /// <summary>As in the table.</summary>
        [JsonProperty("name")] public string Name = "";
        /// <summary>It costs this many times what its members cost.</summary>
        [JsonProperty("price")] public double Price;
        /// <summary>The designer's own notes.</summary>
        [JsonProperty("properties")] public Dictionary<string, string> Properties = new Dictionary<string, string>();
        /// <summary>The time between a member and the next, where no other is given.</summary>
        [JsonProperty("spacing")] public double Spacing;
        /// <summary>The first wave in which the director may buy it.</summary>
        [JsonProperty("unlock_wave")] public int UnlockWave;
    }
    [JsonConverter(typeof(StringEnumConverter))]
    public enum Targeting
    {
        [EnumMember(Value = "first")] First,
        [EnumMember(Value = "nearest")] Nearest,
        [EnumMember(Value = "weakest")] Weakest,
        [EnumMember(Value = "strongest")] Strongest,
    }
    /// <summary>A kind of wave that returns at a fixed interval.</summary>
    public sealed class Theme
    {
        /// <summary>The theme returns after this many waves.</summary>
        [JsonProperty("every")] public int Every;
        /// <summary>The first wave that has this theme.</summary>
        [JsonProperty("first_wave")] public int FirstWave;
        /// <summary>As in the table.</summary>
        [JsonProperty("name")] public string Name = "";
        /// <summary>The designer's own notes.</summary>
        [JsonProperty("properties")] public Dictionary<string, string> Properties = new Dictionary<string, string>();
        /// <summary>The least that the theme's units get of the wave's budget.</summary>
        [JsonProperty("share")] public double Share;
        /// <summary>It multiplies the spacing in the theme's waves.</summary>
        [JsonProperty("spacing")] public double Spacing;
        /// <summary>As the designer wrote them.</summary>
        [JsonProperty("units")] public string Units = "";
    }
    [JsonConverter(typeof(StringEnumConverter))]
    public enum Timing
    {
        [EnumMember(Value = "line")] Line,
        [EnumMember(Value = "groups")] Groups,
    }
    /// <summary>A type of tower, before any upgrade.</summary>
    public sealed class Tower
    {
        /// <summary>More damage, spread over the burn time. A new burn refreshes the last, and does not stack.</summary>
        [JsonProperty("burn_damage")] public double BurnDamage;
        /// <summary>How long a burn lasts.</summary>
        [JsonProperty("burn_time")] public double BurnTime;
        /// <summary>The colour in which it is drawn.</summary>
        [JsonProperty("colour")] public Colour Colour;
        /// <summary>The time between shots.</summary>
        [JsonProperty("cooldown")] public double Cooldown;
        /// <summary>The money that one takes to build.</summary>
        [JsonProperty("cost")] public int Cost;
        /// <summary>The share of its shots that are critical.</summary>
        [JsonProperty("critical_chance")] public double CriticalChance;
        /// <summary>A critical shot does this many times the damage.</summary>
        [JsonProperty("critical_factor")] public double CriticalFactor;
        /// <summary>A shot does any damage from `damage_min` to this.</summary>
        [JsonProperty("damage_max")] public double DamageMax;
        /// <summary>A shot does any damage from this to `damage_max`.</summary>
        [JsonProperty("damage_min")] public double DamageMin;
        /// <summary>Armour and resistances of the same type lessen its damage.</summary>
        [JsonProperty("damage_type")] public string DamageType = "";
        /// <summary>Other towers in range fire faster by this share. Hastes do not stack.</summary>
        [JsonProperty("haste")] public double Haste;
        /// <summary>The units that its shots, their splash and its slowing reach.</summary>
        [JsonProperty("hits")] public Hits Hits;
        /// <summary>The name of the icon that the editor draws it with.</summary>
        [JsonProperty("icon")] public string Icon = "";
        /// <summary>As in the table.</summary>
        [JsonProperty("name")] public string Name = "";
        /// <summary>The designer's own notes.</summary>
        [JsonProperty("properties")] public Dictionary<string, string> Properties = new Dictionary<string, string>();
        /// <summary>How far its shots, its slowing and its haste reach.</summary>
        [JsonProperty("range")] public double Range;
        /// <summary>The share of their speed that units in range lose. Slows do not stack.</summary>
        [JsonProperty("slow")] public double Slow;
        /// <summary>A shot also hits the units this near its target along the lane.</summary>
        [JsonProperty("splash")] public double Splash;
        /// <summary>The share of its shots that stun.</summary>
        [JsonProperty("stun_chance")] public double StunChance;
        /// <summary>How long a stunned unit stands still.</summary>
        [JsonProperty("stun_time")] public double StunTime;
        /// <summary>Which unit in range it fires at. `first` is the one nearest the exit.</summary>
        [JsonProperty("targeting")] public Targeting Targeting;
    }
    /// <summary>A type of attacker.</summary>
    public sealed class Unit
    {
        /// <summary>The type of damage that it resists.</summary>
        [JsonProperty("armour")] public Armour Armour;
        /// <summary>The share of damage that other units near it are spared. Auras do not stack.</summary>
        [JsonProperty("aura")] public double Aura;
        /// <summary>How far its aura reaches along the lane.</summary>
        [JsonProperty("aura_range")] public double AuraRange;
        /// <summary>A boss comes only in the boss waves, which `boss_every` asks for.</summary>
        [JsonProperty("boss")] public bool Boss;
        /// <summary>The money that killing one pays. Without a bounty of its own it pays its cost, or nothing if it came from a death.</summary>
        [JsonProperty("bounty")] public int? Bounty;
        /// <summary>Without this it comes only from a death, a subwave or your own edit.</summary>
        [JsonProperty("buyable")] public bool Buyable;
        /// <summary>The colour in which it is drawn.</summary>
        [JsonProperty("colour")] public Colour Colour;
        /// <summary>What one takes from a wave's budget.</summary>
        [JsonProperty("cost")] public int Cost;
        /// <summary>A unit that flies cannot be slowed, and only towers that hit the air reach it.</summary>
        [JsonProperty("flies")] public bool Flies;
        /// <summary>The health that it gives back to each other unit near it in a second. Healing does not stack: the strongest holds.</summary>
        [JsonProperty("heal")] public double Heal;
        /// <summary>How far its healing reaches along the lane.</summary>
        [JsonProperty("heal_range")] public double HealRange = 2;
        /// <summary>The damage that kills it, once its shield is gone.</summary>
        [JsonProperty("health")] public double Health;
        /// <summary>The name of the icon that the editor draws it with.</summary>
        [JsonProperty("icon")] public string Icon = "";
        /// <summary>The lives that the defender loses when one reaches the exit.</summary>
        [JsonProperty("lives")] public int Lives = 1;
        /// <summary>As in the table.</summary>
        [JsonProperty("name")] public string Name = "";
        /// <summary>The designer's own notes.</summary>
        [JsonProperty("properties")] public Dictionary<string, string> Properties = new Dictionary<string, string>();
        /// <summary>The health that it regains by itself in a second.</summary>
        [JsonProperty("regeneration")] public double Regeneration;
        /// <summary>The share of the damage that it is spared, by the name of the damage's type. A share below zero is a weakness.</summary>
        [JsonProperty("resistances")] public Dictionary<string, double> Resistances = new Dictionary<string, double>();
        /// <summary>It absorbs damage first.</summary>
        [JsonProperty("shield")] public double Shield;
        /// <summary>How many of the unit named in `spawns` come out when it dies.</summary>
        [JsonProperty("spawn_count")] public int SpawnCount;
        /// <summary>The unit that comes out when it dies.</summary>
        [JsonProperty("spawns")] public string Spawns;
        /// <summary>Along the lane.</summary>
        [JsonProperty("speed")] public double Speed;
        /// <summary>The first wave in which the director may buy it.</summary>
        [JsonProperty("unlock_wave")] public int UnlockWave;
    }
    /// <summary>A step up for a tower. A tower takes those that are meant for it in their order.</summary>
    public sealed class Upgrade
    {
        /// <summary>It multiplies damage, burn, slow and haste by this.</summary>
        [JsonProperty("effect")] public double Effect;
        /// <summary>As in the table.</summary>
        [JsonProperty("name")] public string Name = "";
        /// <summary>It costs this many times what the tower cost to build.</summary>
        [JsonProperty("price")] public double Price;
        /// <summary>The designer's own notes.</summary>
        [JsonProperty("properties")] public Dictionary<string, string> Properties = new Dictionary<string, string>();
        /// <summary>It multiplies the range by this.</summary>
        [JsonProperty("range")] public double Range;
        /// <summary>It multiplies the rate of fire by this.</summary>
        [JsonProperty("rate")] public double Rate;
        /// <summary>The one tower that it is for. With none it is for all.</summary>
        [JsonProperty("tower")] public string Tower;
    }
    /// <summary>One wave of attacking units.</summary>
    public sealed class Wave
    {
        /// <summary>What the pay for a kill is multiplied by, on top of [`Rules::bounty`](crate::Rules::bounty).</summary>
        [JsonProperty("bounty_factor")] public double BountyFactor = 1;
        /// <summary>The amount that the director could spend. A pinned wave may cost more.</summary>
        [JsonProperty("budget")] public int Budget;
        /// <summary>The same units as in `spawns`, as groups sorted by their start. This is empty for a plain line of units on the only lane.</summary>
        [JsonProperty("groups")] public List<Group> Groups = new List<Group>();
        /// <summary>What its units' health, shield, healing and regeneration are multiplied by.</summary>
        [JsonProperty("health_factor")] public double HealthFactor = 1;
        /// <summary>The lowest and highest results of the director's proposals, if the target was out of their reach.</summary>
        [JsonProperty("in_reach")] public List<double> InReach;
        /// <summary>Whether the designer locked or edited this wave.</summary>
        [JsonProperty("pinned")] public bool Pinned;
        /// <summary>The result of the director's own simulation, in the same terms as `target`.</summary>
        [JsonProperty("predicted")] public double? Predicted;
        /// <summary>The wave's result against the reference defender, which is a bot. Every wave of a schedule has one.</summary>
        [JsonProperty("reference")] public Outcome Reference;
        /// <summary>The part that the wave plays in its schedule.</summary>
        [JsonProperty("role")] public Role Role;
        /// <summary>The units that enter the lanes, sorted by time.</summary>
        [JsonProperty("spawns")] public List<Spawn> Spawns = new List<Spawn>();
        /// <summary>The name of the wave's boss, new unit or theme, if its role has one.</summary>
        [JsonProperty("subject")] public string Subject;
        /// <summary>The percentage of the lane that the wave should cover, or of the lives that should be lost by its end, as the [objective](crate::Schedule::objective) says. For the hardest waves it is 100.</summary>
        [JsonProperty("target")] public double Target;
    }
}

namespace Levelwright.Npcs
{
    [JsonConverter(typeof(StringEnumConverter))]
    public enum Affix
    {
        [EnumMember(Value = "HealthLink")] HealthLink,
        [EnumMember(Value = "Domain")] Domain,
        [EnumMember(Value = "Medic")] Medic,
        [EnumMember(Value = "Lifesteal")] Lifesteal,
        [EnumMember(Value = "Avenger")] Avenger,
        [EnumMember(Value = "Evolve")] Evolve,
        [EnumMember(Value = "Sturdy")] Sturdy,
        [EnumMember(Value = "CounterAttack")] CounterAttack,
        [EnumMember(Value = "ReverseWeakness")] ReverseWeakness,
        [EnumMember(Value = "ReverseAilment")] ReverseAilment,
    }
    [JsonConverter(typeof(StringEnumConverter))]
    public enum Ailment
    {
        [EnumMember(Value = "burn")] Burn,
        [EnumMember(Value = "poison")] Poison,
        [EnumMember(Value = "paralysis")] Paralysis,
        [EnumMember(Value = "sleep")] Sleep,
    }
    /// <summary>A chance of moving a stat by some stages. A move's boosts all share one roll.</summary>
    public sealed class Boost
    {
        /// <summary>The chance of the change, in percent.</summary>
        [JsonProperty("chance")] public int Chance;
        /// <summary>The number of stages by which the stat rises. A negative number lowers it.</summary>
        [JsonProperty("stages")] public int Stages;
        /// <summary>The stat that changes.</summary>
        [JsonProperty("stat")] public Stat Stat;
        /// <summary>The fighter whose stat changes.</summary>
        [JsonProperty("target")] public Target Target;
    }
    [JsonConverter(typeof(StringEnumConverter))]
    public enum Category
    {
        [EnumMember(Value = "Physical")] Physical,
        [EnumMember(Value = "Special")] Special,
        [EnumMember(Value = "Status")] Status,
    }
    /// <summary>The content that a grammar made. It holds all that a battle needs, so it plays without the grammar's tables.</summary>
    public sealed class Encounter
    {
        /// <summary>The one to four enemies. There are none if the grammar is for another game.</summary>
        [JsonProperty("npcs")] public List<Npc> Npcs = new List<Npc>();
        /// <summary>The player that the logs describe, as the bots play it.</summary>
        [JsonProperty("player")] public Npc Player;
        /// <summary>The derivation, when the grammar is for another game.</summary>
        [JsonProperty("tree")] public Tree Tree;
    }
    /// <summary>A chance of an ailment.</summary>
    public sealed class Infliction
    {
        /// <summary>The ailment that may be inflicted.</summary>
        [JsonProperty("ailment")] public Ailment Ailment;
        /// <summary>The chance that it is inflicted, in percent.</summary>
        [JsonProperty("chance")] public int Chance;
    }
    /// <summary>An attack or other move that a fighter can use in a turn.</summary>
    public sealed class Move
    {
        /// <summary>The chance of a hit, in percent. With 100 or more the move never misses.</summary>
        [JsonProperty("accuracy")] public int Accuracy = 1000;
        /// <summary>The stat stages that the move may change.</summary>
        [JsonProperty("boosts")] public List<Boost> Boosts = new List<Boost>();
        /// <summary>The category decides which stats the damage depends on.</summary>
        [JsonProperty("category")] public Category Category;
        /// <summary>The percentage of the damage dealt that the user regains as HP.</summary>
        [JsonProperty("drain")] public int Drain;
        /// <summary>The ailment that the move may give its target.</summary>
        [JsonProperty("inflicts")] public Infliction Inflicts;
        /// <summary>The move's name, as in its table.</summary>
        [JsonProperty("name")] public string Name = "";
        /// <summary>The base power, which is 0 for a move that deals no damage.</summary>
        [JsonProperty("power")] public int Power;
        /// <summary>The designer's own notes, from the move's record.</summary>
        [JsonProperty("properties")] public Dictionary<string, string> Properties = new Dictionary<string, string>();
        /// <summary>The fighter that the move is used on.</summary>
        [JsonProperty("target")] public Target Target;
        /// <summary>The move's type, such as `Ember`.</summary>
        [JsonProperty("type")] public string Type = "";
    }
    /// <summary>A nature raises one stat by a tenth and lowers another by a tenth. With the same stat twice it changes nothing.</summary>
    public sealed class Nature
    {
        /// <summary>The stat that is lowered, which is never HP.</summary>
        [JsonProperty("minus")] public Stat Minus;
        /// <summary>The stat that is raised, which is never HP.</summary>
        [JsonProperty("plus")] public Stat Plus;
    }
    /// <summary>A fighter, which is an enemy or the player.</summary>
    public sealed class Npc
    {
        /// <summary>The fighter's passive abilities, of which there are at most two different ones.</summary>
        [JsonProperty("affixes")] public List<Affix> Affixes = new List<Affix>();
        /// <summary>The base stats, from which `stats` are calculated.</summary>
        [JsonProperty("base")] public Stats Base = new Stats();
        /// <summary>The type chart's factor for each attacking type that is not neutral against the fighter, before any affix.</summary>
        [JsonProperty("damage_taken")] public Dictionary<string, double> DamageTaken = new Dictionary<string, double>();
        /// <summary>The effort values, in whole points: at most 252 each, and 510 in all.</summary>
        [JsonProperty("evs")] public Stats Evs = new Stats();
        /// <summary>The individual values, from 0 to 31.</summary>
        [JsonProperty("ivs")] public Stats Ivs = new Stats();
        /// <summary>The fighter's level, from 1 to 200.</summary>
        [JsonProperty("level")] public int Level;
        /// <summary>The fighter's one to four different moves, of which at least one deals damage.</summary>
        [JsonProperty("moves")] public List<Move> Moves = new List<Move>();
        /// <summary>The fighter's name, which is its species unless the grammar has a `NAME` rule.</summary>
        [JsonProperty("name")] public string Name = "";
        /// <summary>The nature raises one stat and lowers another.</summary>
        [JsonProperty("nature")] public Nature Nature = new Nature();
        /// <summary>The designer's own notes, from the record of the species.</summary>
        [JsonProperty("properties")] public Dictionary<string, string> Properties = new Dictionary<string, string>();
        /// <summary>The stats used in battle, which are calculated from `level`, `nature`, `base`, `evs` and `ivs`.</summary>
        [JsonProperty("stats")] public Stats Stats = new Stats();
        /// <summary>The fighter's one or two types, which differ from each other.</summary>
        [JsonProperty("types")] public List<string> Types = new List<string>();
    }
    [JsonConverter(typeof(StringEnumConverter))]
    public enum Stat
    {
        [EnumMember(Value = "hp")] Hp,
        [EnumMember(Value = "atk")] Atk,
        [EnumMember(Value = "def")] Def,
        [EnumMember(Value = "spa")] Spa,
        [EnumMember(Value = "spd")] Spd,
        [EnumMember(Value = "spe")] Spe,
    }
    /// <summary>A number for each stat. It can be indexed by a [`Stat`].</summary>
    public sealed class Stats
    {
        /// <summary>Physical attack.</summary>
        [JsonProperty("atk")] public int Atk;
        /// <summary>Physical defence.</summary>
        [JsonProperty("def")] public int Def;
        /// <summary>Hit points.</summary>
        [JsonProperty("hp")] public int Hp;
        /// <summary>Special attack.</summary>
        [JsonProperty("spa")] public int Spa;
        /// <summary>Special defence.</summary>
        [JsonProperty("spd")] public int Spd;
        /// <summary>Speed.</summary>
        [JsonProperty("spe")] public int Spe;
    }
    [JsonConverter(typeof(StringEnumConverter))]
    public enum Target
    {
        [EnumMember(Value = "normal")] Normal,
        [EnumMember(Value = "self")] Self,
    }
    /// <summary>A rule that was expanded. A rule that repeats itself, as in `ITEMS := ITEM ~ ITEMS`, is one node with all the items as its children.</summary>
    public sealed class Tree
    {
        /// <summary>The child nodes, in the order in which they were drawn.</summary>
        [JsonProperty("children")] public List<Tree> Children = new List<Tree>();
        /// <summary>The name of the rule. It is empty for a string that stood among other items.</summary>
        [JsonProperty("name")] public string Name = "";
        [JsonProperty("record")] public JToken Record;
        [JsonProperty("value")] public JToken Value;
    }
}

namespace Levelwright.Externals
{
    /// <summary>What a studio's own program answered when it was asked for a level.</summary>
    public sealed class External
    {
        /// <summary>The program's `content`, or null if it gave none.</summary>
        [JsonProperty("data")] public JToken Data;
        /// <summary>The program's `image`, which is a PNG file in base64.</summary>
        [JsonProperty("image")] public string Image;
        /// <summary>The metrics that the program reported. Only the program can measure them again.</summary>
        [JsonProperty("measured")] public Dictionary<string, double> Measured = new Dictionary<string, double>();
        /// <summary>What the program was asked.</summary>
        [JsonProperty("origin")] public Origin Origin = new Origin();
        /// <summary>The program's `tiles`, with a string for each row.</summary>
        [JsonProperty("tiles")] public List<string> Tiles = new List<string>();
    }
    /// <summary>The request that an [`External`] level answers.</summary>
    public sealed class Origin
    {
        /// <summary>The values of the program's own parameters.</summary>
        [JsonProperty("params")] public Dictionary<string, JToken> Params = new Dictionary<string, JToken>();
        /// <summary>The seed that the program got, which is the level's parameter `game_seed`.</summary>
        [JsonProperty("seed")] public long Seed;
        /// <summary>A hash of the tables that the program got, which is empty if it has none.</summary>
        [JsonProperty("tables")] public string Tables = "";
        /// <summary>The program's version, which is empty if it gives none.</summary>
        [JsonProperty("version")] public string Version = "";
    }
}
