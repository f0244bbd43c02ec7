// Another process, which runs a conversation until a call waits, and prints what is needed to go on.
import { Guard } from "hardrail";

import { DRIVERS } from "./drivers.js";

const { policy, driver, settings, prompt } = JSON.parse(process.argv[2]);
const agent = new DRIVERS[driver](new Guard(policy).session(), ...settings);
const reply = await agent.run(prompt);
console.log(JSON.stringify({ reply, ran: agent.ran, state: agent.state, dump: agent.session.dump() }));
