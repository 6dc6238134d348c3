// Prints what Khronos' validator finds in a .glb.
const data = new Uint8Array(require("fs").readFileSync(process.argv[2]));
require("gltf-validator").validateBytes(data).then((report) => console.log(JSON.stringify(report.issues)));
