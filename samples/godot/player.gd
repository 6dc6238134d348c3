extends CharacterBody2D

const SPEED := 256.0  # what `preset` prints for the run, at the sheet's scale
const JUMP := 760.0
const GRAVITY := 1900.0

@onready var figure: Node2D = $Pip
@onready var clips: AnimationPlayer = $Pip/AnimationPlayer


func _ready() -> void:
	$Pip/hit.area_entered.connect(_on_hit)


func _physics_process(delta: float) -> void:
	var attacking := clips.current_animation == "attack"
	var way := 0.0 if attacking and is_on_floor() else Input.get_axis("ui_left", "ui_right")
	velocity = Vector2(way * SPEED, velocity.y + GRAVITY * delta)
	if is_on_floor() and not attacking and Input.is_action_just_pressed("ui_up"):
		velocity.y = -JUMP
	move_and_slide()
	position.x = clampf(position.x, 60, 900)
	if attacking:
		return
	if way:
		figure.scale.x = signf(way)
	if Input.is_action_just_pressed("ui_accept"):
		clips.play("attack")
	elif is_on_floor():
		clips.play("run" if way else "idle")
	else:
		clips.play("rise" if velocity.y < 0 else "fall")


func _on_hit(area: Area2D) -> void:
	if area.has_method("take_hit"):
		area.take_hit(figure.scale.x)
