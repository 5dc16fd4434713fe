class_name LevelwrightDungeon
extends Node2D
## Builds a dungeon as tile map layers with collision, in the pack's art, with your scenes for things.

signal built

const Things = preload("things.gd")
const BUILT_IN_NAMES = [
	"entrance", "exit", "door", "enemy", "object", "obstacle", "chest", "health", "ammo", "nest", "key"
]
const PLAIN_SIDE = 16
## The tiles of a pack that has no tile set, in the order of their atlas.
const PLAIN_COLOURS = {".": Color("2f3542"), "#": Color("8a93a6"), "+": Color("b9803f")}
const MARK_COLOURS = {
	"entrance": Color.MEDIUM_SEA_GREEN, "exit": Color.CORNFLOWER_BLUE, "enemy": Color.INDIAN_RED,
	"key": Color.YELLOW, "obstacle": Color.SADDLE_BROWN, "health": Color.HOT_PINK,
}

@export var source: LevelwrightSource
## Your scenes, by the name of a species or a kind of object, or by "entrance", "exit" or "door".
## "enemy" and "object" stand for all that have no scene of their own. A thing with no scene gets
## its sprite from the pack, and stops bodies if it is solid.
@export var scenes: Dictionary[String, PackedScene] = {}
@export_flags_2d_physics var collision_layer := 1

## The side of a tile, in pixels. It is that of the pack's tile set.
var side := PLAIN_SIDE
var level := {}

var _root: Node2D
var _walls: TileMapLayer
var _sprites := {}


func _ready() -> void:
	if source != null:
		# The source may be refreshed from a physics signal, during which no body can be removed.
		source.level_changed.connect(_build_from_source, CONNECT_DEFERRED)
		_build_from_source()


## Replaces what was built before. The recipe says which of your own kinds of object are solid.
## From a physics signal such as [signal Area2D.body_entered], call it with [method Callable.call_deferred].
func build(pack: LevelwrightPack, dungeon: Dictionary, recipe: LevelwrightRecipe = null) -> void:
	if dungeon.get("kind") not in ["dungeon", "rooms", "flow"]:
		push_error("Levelwright: a LevelwrightDungeon builds only dungeons")
		return
	Things.clear(_root)
	level = dungeon
	_root = Node2D.new()
	_root.name = "Level"
	_root.texture_filter = TEXTURE_FILTER_NEAREST
	var art := pack.get_tiles(level)
	side = PLAIN_SIDE if art.is_empty() else art.grid.side
	if art.is_empty():
		_add_plain_tiles()
	else:
		_add_art(pack, art)
	_add_walls()
	_add_things(pack, recipe)
	add_child(_root)
	built.emit()


## Returns the middle of a cell that the level gives as [code][x, y][/code], in this node's space.
func position_of(cell: Array) -> Vector2:
	return (Vector2(cell[0], cell[1]) + Vector2(0.5, 0.5)) * side


## Returns the things of one species or kind, or the "entrance", the "exit" or each "door".
func get_things(label: String) -> Array[Node]:
	if _root == null:
		return []
	return _root.get_children().filter(func(node): return node.get_meta("label", "") == label)


## Makes the pack's sprite of this name, or a square of this colour if it has none.
func make_picture(label: String, colour: Color) -> Node2D:
	var texture: Texture2D = _sprites.get(label.to_lower())
	if texture == null:
		var mark := Polygon2D.new()
		mark.polygon = _square(side * 0.3)
		mark.color = colour
		return mark
	var sprite := Sprite2D.new()
	sprite.texture = texture
	# As in the editor, a sprite that is over two tiles large is fitted into one.
	var longer := maxi(texture.get_width(), texture.get_height())
	sprite.scale = Vector2.ONE * (1.0 if longer <= 2 * side else float(side) / longer)
	return sprite


func _build_from_source() -> void:
	if not source.level.is_empty():
		build(source.pack, source.level, source.recipe)


func _add_art(pack: LevelwrightPack, art: Dictionary) -> void:
	var tiles := _tile_set(_texture(pack, art.image), art.grid.margin, art.grid.spacing)
	var atlas: TileSetAtlasSource = tiles.get_source(0)
	var columns := maxi(atlas.get_atlas_grid_size().x, 1)
	for drawn: Dictionary in art.layers:
		var layer := _add_layer(drawn.name.capitalize(), tiles)
		layer.position = Vector2.ONE * drawn.shift
		for y: int in drawn.rows.size():
			for x: int in drawn.rows[y].size():
				var tile: int = drawn.rows[y][x]
				if tile >= 0:
					@warning_ignore("integer_division")
					_set_cell(layer, Vector2i(x, y), Vector2i(tile % columns, tile / columns))


func _add_plain_tiles() -> void:
	var image := Image.create_empty(side * PLAIN_COLOURS.size(), side, false, Image.FORMAT_RGB8)
	for tile in PLAIN_COLOURS.size():
		image.fill_rect(Rect2i(tile * side, 0, side, side), PLAIN_COLOURS.values()[tile])
	var layer := _add_layer("Ground", _tile_set(ImageTexture.create_from_image(image)))
	for tile in PLAIN_COLOURS.size():
		for cell in _cells_with(PLAIN_COLOURS.keys()[tile]):
			_set_cell(layer, cell, Vector2i(tile, 0))


# Art may lie between the cells, so the collision has a layer of its own, which is transparent.
func _add_walls() -> void:
	var blank := Image.create_empty(side, side, false, Image.FORMAT_RGBA8)
	var tiles := _tile_set(ImageTexture.create_from_image(blank))
	tiles.add_physics_layer()
	tiles.set_physics_layer_collision_layer(0, collision_layer)
	var atlas: TileSetAtlasSource = tiles.get_source(0)
	atlas.create_tile(Vector2i.ZERO)
	var data := atlas.get_tile_data(Vector2i.ZERO, 0)
	data.add_collision_polygon(0)
	data.set_collision_polygon_points(0, 0, _square(side / 2.0))
	_walls = _add_layer("Walls", tiles)
	for cell in _cells_with("#"):
		_walls.set_cell(cell, 0, Vector2i.ZERO)


func _add_things(pack: LevelwrightPack, recipe: LevelwrightRecipe) -> void:
	var paths: Dictionary = pack.get_contents().sprites
	_sprites = {}
	for label: String in paths:
		_sprites[label] = _texture(pack, paths[label])
	var solid := ["obstacle"]
	if recipe != null:
		for row: Dictionary in recipe.get_table("objects").get("rows", []):
			if row.solid:
				solid.append(row.name)
		_warn_of_unknown_scenes(recipe)

	var content: Dictionary = level.content
	for end: String in ["entrance", "exit"]:
		_add_thing(end, end, {"at": content[end]})
	var doors := {}
	for door: Dictionary in content.get("doors", []):
		doors[Vector2i(door.at[0], door.at[1])] = door
	for cell in _cells_with("+"):
		_add_thing("door", "door", doors.get(cell, {"at": [cell.x, cell.y]}))
	for object: Dictionary in content.objects:
		_add_thing(object.kind, "object", object, object.kind in solid and not object.has("effect"))
	for enemy: Dictionary in content.enemies:
		_add_thing(enemy.species, "enemy", enemy)


func _warn_of_unknown_scenes(recipe: LevelwrightRecipe) -> void:
	var known: Array = BUILT_IN_NAMES.duplicate()
	for table: String in ["species", "objects"]:
		known.append_array(recipe.get_table(table).get("rows", []).map(func(row): return row.name.to_lower()))
	for label in scenes:
		if label.to_lower() not in known:
			push_warning("Levelwright: nothing is called %s, so its scene is never used. The names are %s" % [label, ", ".join(known)])


func _add_thing(label: String, group: String, data: Dictionary, is_solid := false) -> void:
	var thing := Things.instance(scenes, [label, group])
	if thing == null:
		var colour: Color = MARK_COLOURS.get(label, MARK_COLOURS.get(group, Color.GOLDENROD))
		thing = Marker2D.new() if group == "door" else make_picture(label, colour)
		if is_solid:
			_walls.set_cell(Vector2i(data.at[0], data.at[1]), 0, Vector2i.ZERO)
	if thing is Node2D:
		thing.position = position_of(data.at)
	thing.set_meta("label", label)
	Things.add(_root, thing, label, data)


func _cells_with(character: String) -> Array[Vector2i]:
	var cells: Array[Vector2i] = []
	for y: int in level.content.tiles.size():
		var row: String = level.content.tiles[y]
		for x in row.length():
			if row[x] == character:
				cells.append(Vector2i(x, y))
	return cells


func _tile_set(texture: Texture2D, margin := 0, spacing := 0) -> TileSet:
	var atlas := TileSetAtlasSource.new()
	atlas.texture = texture
	atlas.texture_region_size = Vector2i.ONE * side
	atlas.margins = Vector2i.ONE * margin
	atlas.separation = Vector2i.ONE * spacing
	var tiles := TileSet.new()
	tiles.tile_size = Vector2i.ONE * side
	tiles.add_source(atlas, 0)
	return tiles


func _add_layer(label: String, tiles: TileSet) -> TileMapLayer:
	var layer := TileMapLayer.new()
	layer.name = label
	layer.tile_set = tiles
	_root.add_child(layer)
	return layer


static func _set_cell(layer: TileMapLayer, cell: Vector2i, tile: Vector2i) -> void:
	var atlas: TileSetAtlasSource = layer.tile_set.get_source(0)
	if not atlas.has_tile(tile):
		atlas.create_tile(tile)
	layer.set_cell(cell, 0, tile)


# The file itself is read, since a running game has no imported copy of an image that is new.
static func _texture(pack: LevelwrightPack, path: String) -> Texture2D:
	var image := Image.new()
	image.load_png_from_buffer(FileAccess.get_file_as_bytes(pack.folder.path_join(path)))
	return ImageTexture.create_from_image(image)


static func _square(half: float) -> PackedVector2Array:
	return [Vector2(-half, -half), Vector2(half, -half), Vector2(half, half), Vector2(-half, half)]
