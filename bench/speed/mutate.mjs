// Prints the verdict of the mutation gate alone, without the search for calls that kill the survivors.
import { judge } from "../../dist/index.mjs";

const settings = { gates: { behaviour: "off" } };
console.log(JSON.stringify(await judge({ only: ["mutation"], cache: false, settings })));
