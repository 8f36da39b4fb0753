/** Writes a config for real supervisord, with its log and its control socket in the scratch home, and gives its path. */
export const supervisordConfig = (box, programs) =>
  box.write(
    "supervisord.conf",
    `[supervisord]
nodaemon=true
logfile=${box.path("supervisord.log")}
pidfile=${box.path("supervisord.pid")}
childlogdir=${box.home}
[unix_http_server]
file=${box.path("control.sock")}
[rpcinterface:supervisor]
supervisor.rpcinterface_factory=supervisor.rpcinterface:make_main_rpcinterface
[supervisorctl]
serverurl=unix://${box.path("control.sock")}
${programs}`,
  );
