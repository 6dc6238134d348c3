// Each player loads a sheet as docs/sheets.md says, runs the engine's own animation a millisecond at a time,
// and returns what was on the canvas, and for how long. A loop is watched until it has begun again.
const SIDE = 96;
const BACKDROP = 0x204060;

function watch(canvas, { tick, render, current, stopped, count }) {
  const shown = [];
  for (let last = null, time = 0; !stopped() && shown.length <= count && time < 10_000; time++) {
    if (current() !== last) {
      last = current();
      render();
      shown.push({ png: canvas.toDataURL(), duration: 0 });
    }
    shown.at(-1).duration++;
    tick(time);
  }
  return shown;
}

async function phaser({ format, names }) {
  const scene = await new Promise((created) => {
    function preload() {
      if (format === "aseprite") {
        this.load.aseprite("hero", "hero.png", "hero.json");
      } else {
        this.load.multiatlas("hero", "hero.json");
        this.load.animation("hero-clips", "hero.json");
      }
    }
    new Phaser.Game({
      type: Phaser.WEBGL,
      width: SIDE,
      height: SIDE,
      backgroundColor: BACKDROP,
      audio: { noAudio: true },
      scene: { preload, create() { created(this); } },
    });
  });
  scene.game.loop.stop();
  if (format === "aseprite") scene.anims.createFromAseprite("hero");
  return names.map((name) => {
    const sprite = scene.add.sprite(SIDE / 2, SIDE / 2, "hero").play(format === "aseprite" ? name : `hero/${name}`);
    const shown = watch(scene.game.canvas, {
      tick: (time) => sprite.anims.update(time, 1),
      render: () => scene.game.step(0, 0),
      current: () => sprite.anims.currentFrame,
      stopped: () => !sprite.anims.isPlaying,
      count: sprite.anims.getTotalFrames(),
    });
    sprite.destroy();
    return shown;
  });
}

async function pixi({ names }) {
  const app = new PIXI.Application();
  await app.init({ width: SIDE, height: SIDE, background: BACKDROP, preference: "webgl", autoStart: false });
  const { data } = await PIXI.Assets.load("hero.json");
  return names.map((name) => {
    const { loop, durations } = data.meta.clips[name];
    const frames = data.animations[name].map((frame, i) => ({ texture: PIXI.Texture.from(frame), time: durations[i] }));
    const sprite = new PIXI.AnimatedSprite({ textures: frames, loop, updateAnchor: true, autoUpdate: false });
    sprite.position.set(SIDE / 2);
    app.stage.addChild(sprite).play();
    const shown = watch(app.canvas, {
      tick: () => sprite.update({ deltaTime: 60 / 1000 }),
      render: () => app.render(),
      current: () => sprite.currentFrame,
      stopped: () => !sprite.playing,
      count: sprite.totalFrames,
    });
    sprite.destroy();
    return shown;
  });
}
