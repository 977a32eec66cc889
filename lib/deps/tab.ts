export { script, ShellCompDirective } from "npm:@bomb.sh/tab@0.0.23";
