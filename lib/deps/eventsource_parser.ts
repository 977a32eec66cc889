export { createParser } from "npm:eventsource-parser@4.1.5";
