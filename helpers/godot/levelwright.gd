extends RefCounted
## Connects a Godot generator or game to Levelwright. It needs Godot 4.5 or later.
##
## Copy the two settings of the project.godot beside this file, and run a script like this one
## with [code]godot --headless --script squares.gd[/code].
## [codeblock]
## extends SceneTree
##
## const Levelwright = preload("levelwright.gd")
##
## func _initialize() -> void:
##     var side := {"key": "side", "type": "int", "min": 1, "max": 9}
##     var description := {"name": "squares", "params": [side], "metrics": [{"key": "area"}]}
##     await Levelwright.serve(description, generate)
##     quit()
##
## func generate(request: Dictionary) -> Dictionary:
##     return {"metrics": {"area": request.params.side ** 2}}
## [/codeblock]

const PARSE_ERROR = -32700
const INVALID_REQUEST = -32600
const METHOD_NOT_FOUND = -32601
const GAME_ERROR = -32000
const LINE_FEED = 10
const CONTAINERS = [TYPE_DICTIONARY, TYPE_ARRAY, TYPE_PACKED_FLOAT32_ARRAY, TYPE_PACKED_FLOAT64_ARRAY]


## Answers Levelwright's requests until standard input closes.
##
## [param generate] gets a dictionary of seed, params and tables. It returns one of metrics and
## perhaps content, tiles and image, or else of rejected. [param play] also gets run, player and
## content, and returns one of results. Both may await frames. A script error or a
## [code]push_error[/code] fails only the request that caused it.
##
## Godot parses every JSON number as a float. The seed, the run, and the params and columns that
## are described as "int" are turned back into integers. Numbers in the content stay floats.
static func serve(description: Dictionary, generate := Callable(), play := Callable()) -> void:
	var described := description.merged({"protocol": 1})
	var describe := func(_request: Dictionary) -> Dictionary: return described
	var handlers := {"describe": describe, "generate": generate, "play": play}
	var errors := ErrorCatcher.new()
	OS.add_logger(errors)

	var bytes := _read_line()
	while not bytes.is_empty():
		var line := bytes.get_string_from_utf8().strip_edges()
		var answer := {} if line.is_empty() else await _answer(line, described, handlers, errors)
		if not answer.is_empty():
			# The first line feed ends any line that the game has left unfinished.
			print("\n" + _stringify(answer))
		bytes = _read_line()
	OS.remove_logger(errors)


## Returns a line with its line feed, or nothing at the end of input.
## [method OS.read_string_from_stdin] cuts long lines, even inside a character, and gives the same
## for an empty line as for the end. A read of several bytes would wait until all had come.
static func _read_line() -> PackedByteArray:
	var line := PackedByteArray()
	while true:
		var byte := OS.read_buffer_from_stdin(1)
		line.append_array(byte)
		if byte.is_empty() or byte[0] == LINE_FEED:
			break
	return line


static func _answer(
	line: String, description: Dictionary, handlers: Dictionary, errors: ErrorCatcher
) -> Dictionary:
	var json := JSON.new()
	if json.parse(line) != OK:
		return _failure(null, PARSE_ERROR, "the request is not JSON: " + json.get_error_message())
	var request: Variant = json.data
	if request is not Dictionary or request.get("method") is not String:
		return _failure(null, INVALID_REQUEST, "the request has no method")
	# JSON-RPC forbids an answer to a notification.
	if not request.has("id"):
		return {}

	var id: Variant = int(request.id) if request.id is float else request.id
	var handler: Callable = handlers.get(request.method, Callable())
	if not handler.is_valid():
		return _failure(id, METHOD_NOT_FOUND, "this program has no method " + request.method)

	errors.first = ""
	var params: Dictionary = request.params if request.get("params") is Dictionary else {}
	_restore_integers(params, description)
	var result: Variant = await handler.call(params)
	if not errors.first.is_empty():
		return _failure(id, GAME_ERROR, errors.first)
	if result is not Dictionary or result.is_empty():
		return _failure(id, GAME_ERROR, request.method + " returned no result")
	var problem := _find_non_finite(result, "result")
	if not problem.is_empty():
		return _failure(id, GAME_ERROR, problem)
	return {"jsonrpc": "2.0", "id": id, "result": result}


static func _restore_integers(request: Dictionary, description: Dictionary) -> void:
	_cast_fields(request, [{"key": "seed", "type": "int"}, {"key": "run", "type": "int"}])
	_cast_fields(request.get("params", {}), description.get("params", []))
	for table: Dictionary in description.get("tables", []):
		for row: Dictionary in request.get("tables", {}).get(table.key, []):
			_cast_fields(row, table.columns)


static func _cast_fields(values: Dictionary, fields: Array) -> void:
	for field: Dictionary in fields:
		if field.get("type") == "int" and values.get(field.key) is float:
			values[field.key] = int(values[field.key])


## Names the first number that JSON cannot hold, or returns an empty string.
static func _find_non_finite(value: Variant, path: String) -> String:
	if value is float and not is_finite(value):
		return "%s is %s, which JSON cannot hold" % [path, value]
	if typeof(value) in CONTAINERS:
		for key: Variant in value.keys() if value is Dictionary else range(value.size()):
			var problem := _find_non_finite(value[key], "%s.%s" % [path, key])
			if not problem.is_empty():
				return problem
	return ""


static func _stringify(answer: Dictionary) -> String:
	# Keys keep their order, and floats keep all their digits.
	var text := JSON.stringify(answer, "", false, true)
	# Godot leaves most control characters bare and writes a vertical tab as \v, and JSON allows
	# neither. Escaped backslashes are respelled first, so that they cannot be mistaken for one.
	text = text.replace("\\\\", "\\u005c").replace("\\v", "\\u000b")
	for code in range(1, 32):
		text = text.replace(char(code), "\\u%04x" % code)
	return text


static func _failure(id: Variant, code: int, message: String) -> Dictionary:
	return {"jsonrpc": "2.0", "id": id, "error": {"code": code, "message": message}}


## GDScript has no exceptions: a function that fails returns a default, and its caller goes on.
## Only the log shows that the result cannot be trusted.
class ErrorCatcher:
	extends Logger

	var first := ""

	func _log_error(
		_function: String,
		file: String,
		line: int,
		code: String,
		rationale: String,
		_editor_notify: bool,
		error_type: int,
		_script_backtraces: Array[ScriptBacktrace]
	) -> void:
		if error_type != ERROR_TYPE_WARNING and first.is_empty():
			first = "%s (%s:%d)" % [code if rationale.is_empty() else rationale, file, line]
