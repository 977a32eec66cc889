export { default as mime } from "npm:mime@4.1.2/lite";
