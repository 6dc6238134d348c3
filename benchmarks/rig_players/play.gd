# Draws the shots of job.json from rig.tscn, and notes the events that playing each clip gives.
extends SceneTree


func _initialize() -> void:
	var job: Dictionary = JSON.parse_string(FileAccess.get_file_as_string("res://job.json"))
	var view := SubViewport.new()
	view.size = Vector2i(job.width, job.height)
	view.transparent_bg = true
	view.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	var rig: Node2D = load("res://rig.tscn").instantiate()
	rig.position = Vector2(-job.left, -job.top)
	view.add_child(rig)
	root.add_child(view)
	await process_frame
	var player: AnimationPlayer = rig.get_node("AnimationPlayer")
	player.callback_mode_process = AnimationMixer.ANIMATION_CALLBACK_MODE_PROCESS_MANUAL
	for shot in job.shots:
		player.play(shot.clip)
		player.seek(shot.time, true, true)
		if shot.bone:
			rig.get_node("Skeleton2D").find_child(shot.bone).rotation += shot.turn
		await process_frame
		await RenderingServer.frame_post_draw
		view.get_texture().get_image().save_png(shot.file)

	var events := []
	rig.event.connect(func(name: String) -> void: events.append(name))
	player.callback_mode_method = AnimationMixer.ANIMATION_CALLBACK_MODE_METHOD_IMMEDIATE
	for clip in job.clips:
		player.stop()
		player.play(clip)
		for step in 100:
			player.advance(player.get_animation(clip).length / 101)
	FileAccess.open("res://events.json", FileAccess.WRITE).store_string(JSON.stringify(events))

	# A clip that fades out must leave none of its pieces behind.
	var shown := func() -> Array: return rig.get_node("Parts").get_children().map(func(n): return n.visible)
	for clip in job.clips:
		player.play("RESET", 0)
		player.advance(0)
		var at_rest: Array = shown.call()
		player.play(clip, 0)
		player.advance(0)
		player.get_animation("RESET").length = 60
		player.play("RESET", 0.4)
		for step in 60:
			player.advance(0.01)
		if shown.call() != at_rest:
			push_error("Pieces of %s stayed after it had faded out." % clip)
	quit()
