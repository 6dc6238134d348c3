extends Area2D

var hits := 0


func take_hit(way: float) -> void:
	hits += 1
	$Post/Count.text = str(hits)
	$Post.rotation = 0.5 * way
	create_tween().tween_property($Post, "rotation", 0.0, 0.9).set_trans(Tween.TRANS_ELASTIC).set_ease(Tween.EASE_OUT)
