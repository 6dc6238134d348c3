# Plays the sample game with its own keys, and notes what happens after each.
extends SceneTree

var notes := {}


func _initialize() -> void:
	var level: Node2D = load("res://level.tscn").instantiate()
	root.add_child(level)
	await _hold(level, "", 10, "stands")
	await _hold(level, "ui_accept", 70, "misses")
	await _hold(level, "ui_up", 12, "jumps")
	await _hold(level, "", 50, "lands")
	await _hold(level, "ui_right", 80, "runs")
	await _hold(level, "ui_accept", 20, "winds up")
	await _hold(level, "", 12, "strikes")
	await _hold(level, "", 40, "recovers")
	await _hold(level, "ui_left", 10, "turns")
	await _hold(level, "ui_accept", 70, "faces away")
	FileAccess.open("res://played.json", FileAccess.WRITE).store_string(JSON.stringify(notes))
	quit()


func _hold(level: Node2D, key: String, ticks: int, note: String) -> void:
	if key:
		Input.action_press(key)
	for tick in ticks:
		await physics_frame
	await RenderingServer.frame_post_draw
	root.get_texture().get_image().save_png("res://%s.png" % note)
	var player: CharacterBody2D = level.get_node("Player")
	notes[note] = {
		"clip": player.clips.current_animation,
		"x": player.position.x,
		"y": player.position.y,
		"hits": level.get_node("Target").hits,
	}
	if key:
		Input.action_release(key)
