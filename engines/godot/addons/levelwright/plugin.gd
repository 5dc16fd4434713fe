@tool
extends EditorPlugin

var _pack_export := PackExport.new()
var _glb_import := GlbImport.new()


func _enter_tree() -> void:
	add_export_plugin(_pack_export)
	add_scene_post_import_plugin(_glb_import)


func _exit_tree() -> void:
	remove_export_plugin(_pack_export)
	remove_scene_post_import_plugin(_glb_import)


## Godot exports only resources, and converts images, but a pack needs its own files as they are.
class PackExport:
	extends EditorExportPlugin

	func _get_name() -> String:
		return "Levelwright"

	func _export_begin(_features: PackedStringArray, _debug: bool, _path: String, _flags: int) -> void:
		_add_folder("res://", false)

	func _add_folder(folder: String, is_in_pack: bool) -> void:
		if FileAccess.file_exists(folder.path_join(".gdignore")):
			return
		is_in_pack = is_in_pack or FileAccess.file_exists(folder.path_join("pack.ron"))
		for file in DirAccess.get_files_at(folder):
			var is_art := folder.get_file() == "levelwright-art" and file.get_extension() == "png"
			if is_in_pack and (is_art or file.get_extension() == "ron"):
				var path := folder.path_join(file)
				add_file(path, FileAccess.get_file_as_bytes(path), false)
		for inner in DirAccess.get_directories_at(folder):
			if not inner.begins_with("."):
				_add_folder(folder.path_join(inner), is_in_pack)


class GlbImport:
	extends EditorScenePostImportPlugin

	func _post_process(scene: Node) -> void:
		LevelwrightGlb.animate(scene)
