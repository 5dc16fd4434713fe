// A turn-based crawler that plays Levelwright's dungeons in place of the built-in bots.
//
//     mcs -r:/usr/lib/cli/Newtonsoft.Json-5.0/Newtonsoft.Json.dll Crawler.cs Levelwright.Connect.cs
//     levelwright connect -o crawler.ron -- mono Crawler.exe
//     levelwright playtest dungeon --simulator crawler.ron
//
// Each turn the hero attacks or takes a step, and then every monster that has noticed them does the same.
// Distances are counted in steps round the walls. Of the objects, only health packs and obstacles take part.

using System;
using System.Collections.Generic;
using System.Linq;
using Newtonsoft.Json.Linq;

sealed class Crawler
{
    const string Description = @"{
        'name': 'crawler', 'version': '1', 'plays': ['dungeon'],
        'params': [
            {'key': 'hero_health', 'label': 'Hero health', 'type': 'int', 'min': 20, 'max': 400, 'default': 100,
             'unit': 'HP', 'help': 'The health that the hero starts with, and cannot heal beyond.'},
            {'key': 'pack_health', 'label': 'Health pack', 'type': 'int', 'min': 0, 'max': 200, 'default': 30,
             'unit': 'HP', 'help': 'What a health pack heals.'},
            {'key': 'monster_damage', 'label': 'Monster damage', 'type': 'float', 'min': 1, 'max': 40, 'default': 6,
             'unit': 'HP', 'help': 'The mean damage of a hit on the hero, in a dungeon of difficulty 1.'}],
        'tables': [
            {'key': 'weapons', 'label': 'Weapons', 'help': 'The hero carries them all, and uses the best in reach.',
             'strength': 'health_left', 'levers': ['damage'],
             'columns': [
                {'key': 'damage', 'label': 'Damage', 'type': 'int', 'min': 1, 'max': 100, 'unit': 'HP',
                 'help': 'The mean damage of a hit.'},
                {'key': 'reach', 'label': 'Reach', 'type': 'int', 'min': 1, 'max': 12, 'unit': 'steps',
                 'help': 'How far away it can hit.'}],
             'rows': [{'name': 'sword', 'damage': 22, 'reach': 1}, {'name': 'bow', 'damage': 12, 'reach': 5}]}],
        'players': ['novice', 'veteran'],
        'results': [
            {'key': 'completed', 'label': 'Completed', 'help': 'Whether the hero met the goal alive.'},
            {'key': 'intensity_score', 'label': 'Intensity', 'unit': '%',
             'help': 'The damage taken, as a share of that damage plus full health. One full bar lost is 50%.'},
            {'key': 'turns', 'label': 'Turns', 'unit': 'turns', 'help': 'How long the play lasted.'},
            {'key': 'kills', 'label': 'Kills', 'unit': 'monsters', 'help': 'The monsters that the hero killed.'},
            {'key': 'damage_taken', 'label': 'Damage taken', 'unit': 'HP', 'help': 'All damage, healed or not.'},
            {'key': 'health_left', 'label': 'Health left', 'unit': 'HP', 'help': 'The health at the end.'}]
    }";

    const int MostTurns = 5000;
    const int Unreachable = int.MaxValue;
    const double HeroTilesPerSecond = 4;

    static readonly Dictionary<string, Skill> Players = new Dictionary<string, Skill>
    {
        { "novice", new Skill { HitChance = 0.6, HealsBelowShare = 0.25 } },
        { "veteran", new Skill { HitChance = 0.9, HealsBelowShare = 0.6 } },
    };

    static void Main()
    {
        Levelwright.Connect.Serve(JObject.Parse(Description), play: request => new Crawler(request).Play());
    }

    sealed class Skill { public double HitChance, HealsBelowShare; }

    sealed class Weapon { public int Damage { get; set; } public int Reach { get; set; } }

    sealed class Monster
    {
        public int Cell;
        public double Health, Accuracy, Vision, Reach, StepChance;
        public bool IsAwake;
    }

    // A cell is the number y * width + x, in a grid with a border of walls added.
    readonly int width, exit;
    readonly bool[] isOpen;
    readonly bool mustKillAll;
    readonly double fullHealth, packHealth, monsterDamage;
    readonly Skill skill;
    readonly List<Weapon> weapons;
    readonly List<Monster> monsters;
    readonly HashSet<int> packs, obstacles;
    ulong randomState;
    int hero, kills;
    double health, damageTaken;

    Crawler(JObject request)
    {
        // Casts read JSON's numbers directly. Parsing their text would depend on the culture's decimal mark.
        JToken dungeon = request["content"], parameters = request["params"];
        var difficulty = (double?)dungeon["difficulty"] ?? 1;
        randomState = (ulong)request["seed"] << 32 ^ (ulong)request["run"];
        skill = Players[(string)request["player"]];
        weapons = request["tables"]["weapons"].ToObject<List<Weapon>>().OrderBy(weapon => -weapon.Damage).ToList();
        health = fullHealth = (double)parameters["hero_health"];
        packHealth = (double)parameters["pack_health"];
        monsterDamage = (double)parameters["monster_damage"] * difficulty;

        var rows = dungeon["tiles"].ToObject<string[]>();
        width = rows.Max(row => row.Length) + 2;
        isOpen = new bool[width * (rows.Length + 2)];
        for (var y = 0; y < rows.Length; y++)
            for (var x = 0; x < rows[y].Length; x++)
                isOpen[Cell(x, y)] = rows[y][x] == '.' || rows[y][x] == '+';

        hero = Cell(dungeon["entrance"]);
        exit = Cell(dungeon["exit"]);
        mustKillAll = (string)dungeon.SelectToken("rules.goal") == "kill_all";
        var objects = dungeon["objects"].ToLookup(thing => (string)thing["kind"], thing => Cell(thing["at"]));
        packs = new HashSet<int>(objects["health"]);
        obstacles = new HashSet<int>(objects["obstacle"]);
        monsters = dungeon["enemies"].Select(enemy => new Monster
        {
            Cell = Cell(enemy["at"]),
            Health = (double)enemy["stats"]["health"] * difficulty,
            Accuracy = (double)enemy["stats"]["accuracy"],
            Vision = (double)enemy["stats"]["vision"],
            Reach = Math.Max(1, (double)enemy["stats"]["attack_distance"]),
            StepChance = (double)enemy["stats"]["move_speed"] * difficulty / HeroTilesPerSecond,
        }).ToList();
    }

    bool HasWon => health > 0 && (mustKillAll ? monsters.Count == 0 : hero == exit);

    object Play()
    {
        var turns = 0;
        while (health > 0 && !HasWon && turns < MostTurns && TryHeroTurn())
        {
            turns++;
            if (!HasWon) MonstersTurn();
        }
        var results = new
        {
            completed = HasWon,
            intensity_score = 100 * damageTaken / (damageTaken + fullHealth),
            turns,
            kills,
            damage_taken = damageTaken,
            health_left = Math.Max(0, health),
        };
        return new { results };
    }

    /// <summary>Fights, fetches health or heads for the goal. Returns false if the goal is walled off.</summary>
    bool TryHeroTurn()
    {
        var steps = StepsFrom(hero);
        var foe = monsters.Where(monster => monster.IsAwake).OrderBy(monster => steps[monster.Cell]).FirstOrDefault();
        var weapon = foe == null ? null : weapons.Find(candidate => candidate.Reach >= steps[foe.Cell]);
        if (weapon != null)
        {
            foe.Health -= Roll(skill.HitChance, weapon.Damage);
            kills += monsters.RemoveAll(monster => monster.Health <= 0);
            return true;
        }

        var goals = new List<int>();
        if (foe != null && weapons.Count > 0) goals.Add(foe.Cell);
        if (health < skill.HealsBelowShare * fullHealth) goals.AddRange(packs);
        if (goals.All(goal => steps[goal] == Unreachable))
            goals = mustKillAll ? monsters.ConvertAll(monster => monster.Cell) : new List<int> { exit };
        var nearest = goals.OrderBy(goal => steps[goal]).First();
        if (steps[nearest] == Unreachable) return false;

        // Smashing an obstacle takes the turn.
        var next = StepDown(hero, StepsFrom(nearest));
        if (!obstacles.Remove(next)) hero = next;
        if (health < fullHealth && packs.Remove(hero)) health = Math.Min(fullHealth, health + packHealth);
        return true;
    }

    void MonstersTurn()
    {
        var steps = StepsFrom(hero);
        foreach (var monster in monsters)
        {
            var distance = steps[monster.Cell];
            monster.IsAwake |= distance <= Math.Max(1, monster.Vision);
            if (!monster.IsAwake) continue;

            if (distance <= monster.Reach)
            {
                var damage = Roll(monster.Accuracy, monsterDamage);
                health -= damage;
                damageTaken += damage;
            }
            else if (NextRandom() < monster.StepChance)
            {
                var next = StepDown(monster.Cell, steps);
                if (!obstacles.Remove(next) && monsters.All(other => other.Cell != next)) monster.Cell = next;
            }
        }
    }

    int[] StepsFrom(int origin)
    {
        var steps = new int[isOpen.Length];
        for (var cell = 0; cell < steps.Length; cell++) steps[cell] = Unreachable;
        steps[origin] = 0;
        var sides = Sides;
        for (var queue = new Queue<int>(new[] { origin }); queue.Count > 0;)
        {
            var cell = queue.Dequeue();
            foreach (var side in sides)
            {
                if (!isOpen[cell + side] || steps[cell + side] != Unreachable) continue;
                steps[cell + side] = steps[cell] + 1;
                queue.Enqueue(cell + side);
            }
        }
        return steps;
    }

    /// <summary>Gives a neighbour that is nearer to where the steps are counted from, or else the cell.</summary>
    int StepDown(int cell, int[] steps) => cell + Sides.FirstOrDefault(side => steps[cell + side] < steps[cell]);

    int[] Sides => new[] { 1, -1, width, -width };

    int Cell(int x, int y) => (y + 1) * width + x + 1;

    int Cell(JToken position) => Cell((int)position[0], (int)position[1]);

    double Roll(double hitChance, double meanDamage) =>
        NextRandom() < hitChance ? meanDamage * (0.5 + NextRandom()) : 0;

    /// <summary>Gives a number from 0 to below 1 by SplitMix64. System.Random may differ between runtimes.</summary>
    double NextRandom()
    {
        unchecked
        {
            var bits = randomState += 0x9E3779B97F4A7C15;
            bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
            bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
            return ((bits ^ bits >> 31) >> 11) / (double)(1UL << 53);
        }
    }
}
